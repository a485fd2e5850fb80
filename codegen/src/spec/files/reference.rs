//! The text of a reference to another file.

use percent_encoding::percent_decode_str;

use crate::diagnostic::Fault;
use crate::spec::load::tree::{Node, pointer_steps};

const EXTENSIONS: [&str; 3] = [".yaml", ".yml", ".json"];

pub struct FileReference {
    /// From the spec's folder, with `..` only at its start.
    pub path: String,
    /// The keys that lead from the top of the file.
    pub steps: Vec<String>,
}

impl FileReference {
    pub fn parse(reference: &Node) -> Result<Self, Box<Fault>> {
        let text = &reference.text;
        let refuse =
            |problem: String, help: &str| Err(Fault::new(reference.span, problem, help).into());
        let (path, fragment) = text.split_at(text.find('#').unwrap_or(text.len()));
        let path = percent_decode_str(path).decode_utf8_lossy();
        if !is_relative(&path) {
            return refuse(
                format!("`{path}` is not followed, since it is a URL or an absolute path"),
                "put a copy of the file beside the spec, and refer to that by a relative path",
            );
        }
        if path.contains('\\') {
            let problem = format!("`{path}` has a backslash");
            return refuse(problem, "write `/` between folders, on every system");
        }
        let steps = match fragment {
            "" | "#" | "#/" => Some(Vec::new()),
            _ => pointer_steps(fragment),
        };
        let Some(steps) = steps else {
            return refuse(
                format!("references to anchors such as `{fragment}` are not supported"),
                "give the keys that lead there, as in `#/components/schemas/Name`",
            );
        };
        Ok(Self {
            path: normalize(&path),
            steps,
        })
    }
}

/// A bare word is more likely a schema's name than a file's.
pub fn names_a_file(reference: &str) -> bool {
    !reference.starts_with('#') && reference.contains(['.', '#', ':'])
}

/// A value in a discriminator's `mapping` may also be a schema's key, and those can have dots.
pub fn mapping_is_reference(target: &str) -> bool {
    target.contains(['/', '#']) || EXTENSIONS.iter().any(|end| target.ends_with(end))
}

/// What the spec itself would write for a reference that stands in the file at `path`.
pub fn rebase(reference: &str, path: &str) -> String {
    let path = path.replace('%', "%25").replace('#', "%23");
    if reference.starts_with('#') {
        return format!("./{path}{reference}");
    }
    let is_plain = is_relative(&percent_decode_str(reference).decode_utf8_lossy());
    match path.rsplit_once('/') {
        Some((folder, _)) if is_plain && names_a_file(reference) => {
            format!("./{folder}/{reference}")
        }
        _ => reference.to_owned(),
    }
}

/// A file's name without its folders and its extension.
pub fn stem(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

fn is_relative(path: &str) -> bool {
    let first_segment = path.split(['/', '#']).next().unwrap_or_default();
    !path.starts_with(['/', '\\']) && !first_segment.contains(':')
}

fn normalize(path: &str) -> String {
    let mut segments = Vec::new();
    for segment in path.split('/') {
        match segment {
            "" | "." => {}
            ".." if segments.last().is_some_and(|last| *last != "..") => {
                segments.pop();
            }
            _ => segments.push(segment),
        }
    }
    segments.join("/")
}
