//! Prints a file with prettyplease, and adds the blank lines that it omits.

use std::collections::BTreeSet;

use super::imports::Imports;
use crate::emit::source::DOC_BREAK;

/// The widest line that prettyplease never wraps.
const MAX_UNWRAPPED_WIDTH: usize = 78;

pub fn print_file(mut file: syn::File, imports: &Imports) -> String {
    let items = std::mem::take(&mut file.items);
    let header = file.clone();
    file.attrs.clear();
    file.items = items;
    let mut blocks = vec![prettyplease::unparse(&header)];
    let get_group_index = |module: &str| match module.split("::").next() {
        Some("std") => 0,
        Some("crate") => 2,
        _ => 1,
    };
    for group in 0..3 {
        let lines = imports
            .iter()
            .filter(|(module, _)| get_group_index(module) == group)
            .map(|(module, names)| format_use_item(module, names));
        blocks.push(lines.collect());
    }
    blocks.push(add_blank_lines(&prettyplease::unparse(&file)));
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n")
}

fn format_use_item(module: &str, names: &BTreeSet<String>) -> String {
    let list = Vec::from_iter(names.iter().map(String::as_str)).join(", ");
    let line = match names.len() {
        1 => format!("use {module}::{list};\n"),
        _ => format!("use {module}::{{{list}}};\n"),
    };
    if line.len() <= MAX_UNWRAPPED_WIDTH {
        return line;
    }
    syn::parse_file(&line).map_or(line, |file| prettyplease::unparse(&file))
}

fn add_blank_lines(code: &str) -> String {
    let mut out = String::with_capacity(code.len() + code.len() / 16);
    let mut previous = "";
    let mut in_shared_impl = false;
    for line in code.lines() {
        let text = line.trim_start();
        let follows_item = previous.ends_with(['}', ';']) && !previous.starts_with("///");
        let follows_member =
            previous.ends_with(',') && !previous.starts_with("///") && text.starts_with("///");
        let starts_item = [
            "///",
            "#[",
            "impl ",
            "impl<",
            "fn ",
            "mod client;",
            "runtime::client_types!",
            "call_methods!",
            "download_method!",
            "events_method!",
            "object_impls!",
            "string_impls!",
            "id_impls!",
            "wrapper_impls!",
            "pub(crate) const ",
            "static ",
            "pub(crate) static ",
        ]
        .iter()
        .any(|start| text.starts_with(start));
        let starts_exports = text.starts_with("pub use ") && !previous.contains("use ");
        if follows_item && (starts_item || starts_exports) || follows_member {
            out.push('\n');
        }
        if line.starts_with("impl (") {
            out += "for_each_type! {\n";
            in_shared_impl = true;
        }
        let indent = &line[..line.len() - text.len()];
        for (index, piece) in text.split(DOC_BREAK).enumerate() {
            if in_shared_impl {
                out += "    ";
            }
            out += indent;
            if index > 0 {
                out += "///";
            }
            out += piece;
            out.push('\n');
        }
        if in_shared_impl && line == "}" {
            out += "}\n";
            in_shared_impl = false;
        }
        previous = text;
    }
    out
}
