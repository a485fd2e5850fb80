//! Where the crate's Rust files go as they are built.
//!
//! A syntax tree is far larger than its text, so each is handed on and dropped at once. Tokens cannot
//! move between threads, so a file is built and used on the same one.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{panic, thread};

use quote::quote;

use super::source::{Bug, Source, ident};

/// A thread that gets fewer files than this costs more than it gains.
const FILES_FOR_A_THREAD: usize = 16;

/// As much as a main thread has, since printing recurses as deeply as the schemas do.
const STACK_BYTES: usize = 8 << 20;

pub struct Sink<'a> {
    /// It gets the files in no fixed order.
    consume: &'a (dyn Fn(Source) + Sync),
    at_top: Vec<Outline>,
}

/// What a parent module needs to know of a file.
pub struct Outline {
    pub module: String,
    pub types: Vec<String>,
}

impl<'a> Sink<'a> {
    pub fn new(consume: &'a (dyn Fn(Source) + Sync)) -> Self {
        Self {
            consume,
            at_top: Vec::new(),
        }
    }

    /// Adds a file beside `lib.rs`.
    pub fn add(&mut self, source: Source) {
        let outline = self.hand_on(source);
        self.at_top.push(outline);
    }

    /// Adds the folder `name`, with the file that `build` makes of each number below `count`.
    pub fn add_folder(
        &self,
        name: &'static str,
        about: &str,
        count: usize,
        build: impl Fn(usize) -> Result<Source, Bug> + Sync,
    ) -> Result<(), Bug> {
        let outlines = on_all_cores(count, |index| Ok(self.hand_on(build(index)?)));
        let mut outlines = outlines.into_iter().collect::<Result<Vec<_>, Bug>>()?;
        outlines.sort_by(|one, other| one.module.cmp(&other.module));
        let mut modules = Vec::new();
        let mut exports = Vec::new();
        for outline in outlines {
            let module = ident(&outline.module);
            for name in outline.types.iter().map(|name| ident(name)) {
                exports.push(quote!(pub use self::#module::#name;));
            }
            modules.push(module);
        }
        let about = format!(" {about}");
        let index = quote!(#![doc = #about] #(mod #modules;)* #(#exports)*);
        self.hand_on(Source::new(format!("{name}/mod.rs"), name, index)?);
        Ok(())
    }

    /// The files beside `lib.rs`, in the order in which they were added.
    pub fn into_top(self) -> Vec<Outline> {
        self.at_top
    }

    fn hand_on(&self, source: Source) -> Outline {
        let file_name = source.path.rsplit('/').next().unwrap_or_default();
        let outline = Outline {
            module: file_name.trim_end_matches(".rs").to_owned(),
            types: source.defined().map(ToString::to_string).collect(),
        };
        (self.consume)(source);
        outline
    }
}

/// The results of `work` for each number below `count`, in no fixed order.
fn on_all_cores<T: Send>(count: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let next = AtomicUsize::new(0);
    let take_turns = || {
        let indexes = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        Vec::from_iter(indexes.take_while(|index| *index < count).map(&work))
    };
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    thread::scope(|scope| {
        let mut helpers = Vec::new();
        for _ in 1..cores.min(count / FILES_FOR_A_THREAD) {
            let builder = thread::Builder::new().stack_size(STACK_BYTES);
            // If a thread cannot start, the others do its share.
            helpers.extend(builder.spawn_scoped(scope, take_turns));
        }
        let mut results = take_turns();
        for helper in helpers {
            results.extend(
                helper
                    .join()
                    .unwrap_or_else(|cause| panic::resume_unwind(cause)),
            );
        }
        results
    })
}
