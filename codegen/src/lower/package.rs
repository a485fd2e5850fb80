//! The crate's name and version, and its environment variables.

use semver::Version;

use crate::diagnostic::Faults;
use crate::emit::runtime;
use crate::ir::{Environment, Package};
use crate::spec::check::{Document, Extension};

use crate::text::{markdown, names};

/// Names that cargo or the standard library has taken.
const TAKEN: &[&str] = &[
    "std",
    "core",
    "alloc",
    "test",
    "proc_macro",
    "build",
    "deps",
    "examples",
    "incremental",
];

pub fn package<'a>(document: &'a Document<'a>, faults: &mut Faults) -> Package {
    let info = &document.openapi.info;
    let settings = document.extension("x-rust-crate");
    let title = markdown::visible(&info.title).trim().to_owned();
    let text = |key| settings.at(key).text().map(markdown::visible);

    let prose = [
        info.extensions
            .get("x-summary")
            .and_then(|summary| summary.as_str()),
        info.description.as_deref(),
    ];
    Package {
        name: name(settings, &title, faults),
        version: version(settings, &info.version, faults),
        description: text("description").unwrap_or_else(|| format!("A client for {title}")),
        keywords: settings
            .at("keywords")
            .texts()
            .map(markdown::visible)
            .collect(),
        license: text("license"),
        repository: text("repository"),
        publish: settings.at("publish").flag().unwrap_or(true),
        docs: markdown::paragraphs(prose.into_iter().flatten().map(markdown::escape)),
        title: markdown::escape(&title),
    }
}

pub fn environment<'a>(
    document: &'a Document<'a>,
    package: &Package,
    has_credential: bool,
) -> Environment {
    let settings = document.extension("x-rust-environment");
    let prefix = names::constant(&package.name);
    let mut credential = Vec::new();
    if has_credential {
        credential.extend(settings.at("credential").texts().map(str::to_owned));
        if credential.is_empty() {
            credential.push(format!("{prefix}_API_KEY"));
        }
    }
    Environment {
        credential,
        base_url: settings
            .at("base-url")
            .text()
            .map_or_else(|| format!("{prefix}_BASE_URL"), str::to_owned),
        headers: settings.at("headers").text().map(str::to_owned),
    }
}

fn name(settings: Extension<'_>, title: &str, faults: &mut Faults) -> String {
    let Some(given) = settings.at("name").text() else {
        let name = names::words(title).replace('_', "-");
        return if is_free(&name) {
            name
        } else {
            name + "-client"
        };
    };
    if !is_free(given) {
        let help = "use lower-case words joined by `-`, and no keyword or name of a dependency";
        faults.add(
            settings.at("name").position.span,
            format!("`{given}` cannot be the crate's name"),
            help,
        );
    }
    given.to_owned()
}

fn is_free(name: &str) -> bool {
    let library = name.replace('-', "_");
    !name.ends_with('_')
        && names::snake(&library, TAKEN) == library
        && !runtime::manifest::is_reserved_name(name)
}

fn version(settings: Extension<'_>, api_version: &str, faults: &mut Faults) -> Version {
    if let Some(given) = settings.at("version").text() {
        if let Ok(version) = given.parse() {
            return version;
        }
        let problem = format!("`{given}` is not a semantic version");
        faults.add(
            settings.at("version").position.span,
            problem,
            "write three numbers, like `0.1.0`",
        );
    }
    // An API's version is often `1`, `v2.1` or a date. A date says nothing about compatibility.
    for padding in ["", ".0", ".0.0"] {
        if let Ok(version) = format!("{}{padding}", api_version.trim_start_matches('v')).parse() {
            return version;
        }
    }
    Version::new(0, 1, 0)
}
