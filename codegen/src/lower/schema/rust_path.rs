//! Reads the path of a type or a derive macro from the spec. Only what parses as a path reaches the crate.

use syn::{GenericArgument, PathArguments};

use crate::diagnostic::{Faults, Span};
use crate::ir::Additions;

/// syn recurses once for each level of a type.
const MAX_BYTES: usize = 256;

const PRIMITIVES: [&str; 14] = [
    "bool", "char", "f32", "f64", "i8", "i16", "i32", "i64", "i128", "u8", "u16", "u32", "u64",
    "u128",
];

const PRELUDE: [(&str, &str); 4] = [
    ("Box", "::std::boxed::"),
    ("Option", "::std::option::"),
    ("String", "::std::string::"),
    ("Vec", "::std::vec::"),
];

/// The runtime's types that can be chosen.
const OURS: [&str; 2] = ["Base64", "Decimal"];

/// The crates whose types are in every generated crate's API already.
const EXPORTED: [&str; 2] = ["chrono", "serde_json"];

const NOT_A_PATH: &str =
    "write a path such as `uuid::Uuid`, with only other paths between `<` and `>`";

/// `text` in a form that means the same in every file of the crate. `None` after a fault.
pub fn read(text: &str, span: Span, additions: &Additions, faults: &mut Faults) -> Option<String> {
    let parsed = Some(text)
        .filter(|text| text.len() <= MAX_BYTES)
        .and_then(|text| syn::parse_str(text).ok());
    let absolute = match parsed {
        Some(path) => absolute(&path, additions),
        None => Err(NOT_A_PATH.to_owned()),
    };
    match absolute {
        Ok(path) => Some(path),
        Err(help) => {
            faults.add(span, format!("the crate cannot name `{text}`"), help);
            None
        }
    }
}

/// The error is advice.
fn absolute(path: &syn::Path, additions: &Additions) -> Result<String, String> {
    let names: Vec<_> = path
        .segments
        .iter()
        .map(|segment| segment.ident.to_string())
        .collect();
    let mut segments = Vec::new();
    for (name, segment) in names.iter().zip(&path.segments) {
        segments.push(name.clone() + &arguments(&segment.arguments, additions)?);
    }
    Ok(prefix(&names, additions)?.to_owned() + &segments.join("::"))
}

fn arguments(arguments: &PathArguments, additions: &Additions) -> Result<String, String> {
    let list = match arguments {
        PathArguments::None => return Ok(String::new()),
        PathArguments::AngleBracketed(list) => list,
        PathArguments::Parenthesized(_) => return Err(NOT_A_PATH.to_owned()),
    };
    let mut types = Vec::new();
    for argument in &list.args {
        match argument {
            GenericArgument::Type(syn::Type::Path(ty)) if ty.qself.is_none() => {
                types.push(absolute(&ty.path, additions)?);
            }
            _ => return Err(NOT_A_PATH.to_owned()),
        }
    }
    Ok(format!("<{}>", types.join(", ")))
}

/// What goes before the path with these segments.
fn prefix(names: &[String], additions: &Additions) -> Result<&'static str, String> {
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    let is_module = |name: &str| additions.modules.iter().any(|module| module == name);
    let is_dependency = |library: &str| {
        let mut own = additions.dependencies.iter();
        own.any(|own| own.name.replace('-', "_") == library) || EXPORTED.contains(&library)
    };
    match names[..] {
        [name] if PRIMITIVES.contains(&name) => Ok(""),
        [name] => match PRELUDE.iter().find(|(known, _)| *known == name) {
            Some((_, module)) => Ok(module),
            None => Err("write its whole path, such as `uuid::Uuid` or `crate::Base64`".to_owned()),
        },
        ["crate", name] if OURS.contains(&name) => Ok(""),
        ["crate", module, _, ..] if is_module(module) => Ok(""),
        ["crate", ..] => Err(format!(
            "under `crate` there are `{}`, and the `modules` of `x-rust-crate`",
            OURS.join("`, `")
        )),
        ["std" | "core", ..] => Ok("::"),
        [library, ..] if is_dependency(library) => Ok("::"),
        [module, ..] if is_module(module) => Ok("crate::"),
        [library, ..] => Err(format!(
            "add `{library}` to the `dependencies` of `x-rust-crate`"
        )),
        [] => Err(NOT_A_PATH.to_owned()),
    }
}
