//! Gives each file its `use` lines and short paths, without letting a spec's name shadow one of ours.
//!
//! A spec may call a schema `Result` or `Option`. Where two meanings of a name meet in one file,
//! the one that is not defined there keeps its full path.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};
use syn::{Path, PathSegment};

use crate::emit::runtime;
use crate::emit::source::{Source, ident, is_shared_impl, macro_arguments};

const PRELUDE: &str = "std::prelude::rust_2024";

/// The names to import, by module.
pub type Imports = BTreeMap<String, BTreeSet<String>>;

pub fn shorten_paths(source: &mut Source) -> Imports {
    let mut defined: HashSet<_> = source.defined().map(ToString::to_string).collect();
    for item in &source.file.items {
        if let syn::Item::Static(item) = item {
            defined.insert(item.ident.to_string());
        }
    }
    let mut unqualified = UnqualifiedNames::default();
    unqualified.visit_file_mut(&mut source.file);
    let mut shortener = Shortener {
        self_modules: [source.module, source.path.trim_end_matches(".rs")].map(
            |module| match module {
                "" => "crate".to_owned(),
                _ => format!("crate::{module}"),
            },
        ),
        defined,
        unqualified: unqualified.0,
        imported_from: HashMap::new(),
        imports: Imports::new(),
    };
    shortener.visit_file_mut(&mut source.file);

    for item in &source.file.items {
        let name = match item {
            syn::Item::Macro(item) => item.mac.path.to_token_stream().to_string(),
            item if is_shared_impl(item) => "for_each_type".to_owned(),
            _ => continue,
        };
        if let Some(module) = runtime::names::find_module(&name) {
            shortener.import(module, &name);
        }
    }
    shortener.imports
}

/// Returns the module of a name that templates use unqualified.
fn find_module(name: &str) -> Option<&'static str> {
    Some(match name {
        "AsRef" | "Box" | "Default" | "From" | "Into" | "IntoFuture" | "IntoIterator" | "None"
        | "Ok" | "Option" | "PartialEq" | "Result" | "Some" | "String" | "Vec" => PRELUDE,
        "BTreeMap" => "std::collections",
        "Bound" => "std::ops",
        "DateTime" | "NaiveDate" | "Utc" => "chrono",
        "Deserialize" | "Deserializer" | "Serialize" | "Serializer" => "serde",
        "MapAccess" => "serde::de",
        "SerializeMap" => "serde::ser",
        "Map" | "Value" => "serde_json",
        _ => return runtime::names::find_module(name),
    })
}

/// The arguments of the runtime's macros contain paths too.
fn visit_macro_arguments(visitor: &mut impl VisitMut, item: &mut syn::ItemMacro) {
    let mut arguments = macro_arguments(item);
    if arguments.is_empty() {
        return;
    }
    for argument in &mut arguments {
        visitor.visit_type_mut(argument);
    }
    item.mac.tokens = arguments.into_token_stream();
}

/// The names that paths start with.
#[derive(Default)]
struct UnqualifiedNames(HashSet<String>);

impl VisitMut for UnqualifiedNames {
    fn visit_path_mut(&mut self, path: &mut Path) {
        visit_mut::visit_path_mut(self, path);
        if let Some(first) = path.segments.first() {
            self.0.insert(first.ident.to_string());
        }
    }

    fn visit_item_macro_mut(&mut self, item: &mut syn::ItemMacro) {
        visit_macro_arguments(self, item);
    }

    fn visit_attribute_mut(&mut self, _: &mut syn::Attribute) {}
}

struct Shortener {
    /// The paths through which the file's own items are named.
    self_modules: [String; 2],
    defined: HashSet<String>,
    unqualified: HashSet<String>,
    imported_from: HashMap<String, String>,
    imports: Imports,
}

impl Shortener {
    fn import(&mut self, module: &str, name: &str) {
        self.imports
            .entry(module.to_owned())
            .or_default()
            .insert(name.to_owned());
    }

    /// Shortens `crate::a::B::c` to `B::c`, unless `B` would then mean something else.
    fn shorten_absolute_path(&mut self, path: &mut Path) {
        let names: Vec<_> = path
            .segments
            .iter()
            .map(|segment| segment.ident.to_string())
            .collect();
        let Some(position) = names
            .iter()
            .position(|name| name.starts_with(char::is_uppercase))
        else {
            return;
        };
        let module = names[..position].join("::");
        let name = &names[position];
        if !(self.defined.contains(name) && self.self_modules.contains(&module)) {
            if self.defined.contains(name)
                || self.unqualified.contains(name)
                || find_module(name) == Some(PRELUDE)
            {
                return;
            }
            if *self
                .imported_from
                .entry(name.clone())
                .or_insert(module.clone())
                != module
            {
                return;
            }
            self.import(&module, name);
        }
        path.segments = std::mem::take(&mut path.segments)
            .into_iter()
            .skip(position)
            .collect();
    }

    /// Imports a well-known name, or writes it in full if the file has its own of that name.
    fn resolve_unqualified_name(&mut self, path: &mut Path, name: &str) {
        // A lower-case name on its own is a variable, which the spec may have named. Ours are modules.
        if name.starts_with(char::is_lowercase) && path.segments.len() == 1 {
            return;
        }
        let Some(module) = find_module(name) else {
            return;
        };
        if self.defined.contains(name) {
            let module = module
                .split("::")
                .map(|name| PathSegment::from(ident(name)));
            path.segments = module.chain(std::mem::take(&mut path.segments)).collect();
        } else if module != PRELUDE {
            self.import(module, name);
        }
    }
}

impl VisitMut for Shortener {
    fn visit_path_mut(&mut self, path: &mut Path) {
        visit_mut::visit_path_mut(self, path);
        if path.leading_colon.is_some() {
            return;
        }
        match path
            .segments
            .first()
            .map(|first| first.ident.to_string())
            .as_deref()
        {
            Some("crate") => self.shorten_absolute_path(path),
            Some(name) => self.resolve_unqualified_name(path, name),
            None => {}
        }
    }

    fn visit_item_macro_mut(&mut self, item: &mut syn::ItemMacro) {
        visit_macro_arguments(self, item);
    }

    fn visit_visibility_mut(&mut self, _: &mut syn::Visibility) {}

    fn visit_attribute_mut(&mut self, _: &mut syn::Attribute) {}
}
