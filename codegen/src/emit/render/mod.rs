//! The text of every file in the crate.

mod crate_root;
mod dependencies;
mod guide;
mod imports;
mod manifest;
mod print;

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

pub use manifest::{GENERATOR_VERSION, recorded_generator};

use crate::emit::runtime;
use crate::emit::sink::Sink;
use crate::emit::source::{Bug, Source};
use crate::ir::Api;

struct License {
    name: &'static str,
    path: &'static str,
    text: &'static str,
}

const LICENSES: [License; 2] = [
    License {
        name: "MIT",
        path: "LICENSE-MIT",
        text: include_str!("../../../LICENSE-MIT"),
    },
    License {
        name: "Apache-2.0",
        path: "LICENSE-APACHE",
        text: include_str!("../../../LICENSE-APACHE"),
    },
];

const BANNER_HELP: &str = "change the spec and generate the crate again";

/// The help in the banners that version 0.1 wrote.
const BANNER_HELP_IN_0_1: &str = "change the spec and run `cargo xtask generate`";

pub fn render(api: &Api) -> Result<BTreeMap<String, String>, Bug> {
    let files = Mutex::new(BTreeMap::new());
    let print = |mut source: Source| {
        let imports = imports::shorten_paths(&mut source);
        let text = print::print_file(source.file, &imports);
        let mut files = files.lock().unwrap_or_else(PoisonError::into_inner);
        files.insert(format!("src/{}", source.path), text);
    };
    let mut sink = Sink::new(&print);
    super::sources(api, &mut sink)?;
    let features = runtime::features::select(api);
    let enabled = runtime::manifest::resolve_features(&features).features;
    let top_level = sink.into_top();
    print(crate_root::render_crate_root(api, &enabled, &top_level)?);

    let mut files = files.into_inner().unwrap_or_else(PoisonError::into_inner);
    if api.additions.runtime.is_none() {
        for (path, text) in runtime::vendor::vendor_files(&enabled) {
            files.insert(format!("src/runtime/{path}"), text);
        }
    }
    files.insert(
        "Cargo.toml".into(),
        manifest::render_manifest(api, &features),
    );
    files.insert("README.md".into(), guide::render_readme(api));
    files.insert(
        "rustfmt.toml".into(),
        "# The generator formats these files.\ndisable_all_formatting = true\n".into(),
    );
    for (path, text) in &mut files {
        *text = format!("{}\n\n{text}", format_banner(path, BANNER_HELP));
    }
    let expression = api.package.license.as_deref().unwrap_or_default();
    for license in LICENSES
        .iter()
        .filter(|license| expression.contains(license.name))
    {
        files.insert(license.path.to_owned(), license.text.to_owned());
    }
    Ok(files)
}

/// Whether the generator wrote `text` to `path`. A banner names its file, so a user's copy does not count.
pub fn is_generated(path: &str, text: &str) -> bool {
    let first_line = text.lines().next().unwrap_or_default();
    first_line == format_banner(path, BANNER_HELP)
        || first_line == format_banner(path, BANNER_HELP_IN_0_1)
        || LICENSES
            .iter()
            .any(|license| license.path == path && license.text == text)
}

fn format_banner(path: &str, help: &str) -> String {
    let text = format!("@generated {path}. Do not edit: {help}.");
    match path.rsplit('.').next() {
        Some("rs") => format!("// {text}"),
        Some("md") => format!("<!-- {text} -->"),
        _ => format!("# {text}"),
    }
}
