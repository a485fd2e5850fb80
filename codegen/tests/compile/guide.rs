//! The examples in `docs/your-own-api.md`. Each section gets a crate of its own.

use std::fs;
use std::path::Path;
use std::process::Command;

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Parser, Tag};

use crate::batch::{
    Batch, checkout, format_runtime_overlay, read_files, read_from_checkout, write_file,
};

#[derive(Default)]
struct Section {
    title: String,
    /// The blocks whose first line is a comment with their path.
    files: Vec<(String, String)>,
    programs: Vec<String>,
}

fn parse_sections(guide: &str) -> Vec<Section> {
    let mut sections = vec![Section::default()];
    let mut events = Parser::new(guide);
    while let Some(event) = events.next() {
        let Event::Start(tag @ (Tag::CodeBlock(_) | Tag::Heading { .. })) = event else {
            continue;
        };
        let Some(Event::Text(text)) = events.next() else {
            continue;
        };
        let section = sections.last_mut().unwrap();
        let first_line = text.lines().next().unwrap_or_default();
        let path = first_line.trim_start_matches(['#', '/', ' ']);
        match tag {
            Tag::Heading {
                level: HeadingLevel::H2,
                ..
            } => sections.push(Section {
                title: text
                    .to_lowercase()
                    .replace(|c: char| !c.is_alphanumeric(), "_"),
                ..Section::default()
            }),
            // `.ci/install-check` builds the xtask.
            _ if path.starts_with("xtask/") => {}
            _ if path.ends_with(".yaml") && !path.contains(' ') || path.starts_with("client/") => {
                section.files.push((path.to_owned(), text.to_string()));
            }
            Tag::CodeBlock(CodeBlockKind::Fenced(language)) if language.starts_with("rust") => {
                section.programs.push(text.to_string());
            }
            _ => {}
        }
    }
    sections.retain(|section| !section.files.is_empty() || !section.programs.is_empty());
    sections
}

/// Writes the directory `client`, with the user's files in it.
fn generate_client(section: &Section, directory: &Path, links_runtime: bool) {
    fs::copy(
        checkout().join("docs/library.yaml"),
        directory.join("openapi.yaml"),
    )
    .unwrap();
    let (user_files, inputs): (Vec<_>, Vec<_>) = section
        .files
        .iter()
        .partition(|(path, _)| path.starts_with("client/"));
    for (path, text) in inputs {
        write_file(&directory.join(path), text);
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_openapi-client-gen"));
    command.args(["generate", "--spec", "openapi.yaml", "--out", "client"]);
    if directory.join("overlay.yaml").exists() {
        command.args(["--overlay", "overlay.yaml"]);
    }
    if links_runtime {
        write_file(&directory.join("runtime.yaml"), &format_runtime_overlay());
        command.args(["--overlay", "runtime.yaml"]);
    }
    let output = command.current_dir(directory).output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{}: {stderr}", section.title);
    for (path, text) in user_files {
        write_file(&directory.join(path), text);
    }
}

#[test]
fn every_example_in_the_guide_generates_and_compiles() {
    let guide = read_from_checkout("docs/your-own-api.md");
    let sections = parse_sections(&guide);
    assert!(!sections.is_empty());
    let mut batch = Batch::new("guide");
    let mut root = String::from("#![allow(dead_code)]\n");
    for (section_index, section) in sections.iter().enumerate() {
        let name = format!("guide_{}", section.title);
        let directory = tempfile::tempdir().unwrap();
        // One section vendors the runtime, as the guide's commands do. Linking compiles faster.
        generate_client(section, directory.path(), section_index > 0);
        let mut files = read_files(&directory.path().join("client"));
        // The packages of one workspace need different names.
        let manifest = files.get_mut("Cargo.toml").unwrap();
        *manifest = manifest.replace("name = \"library\"", &format!("name = \"{name}\""));
        batch.add_crate(&name, &files);
        for (index, program) in section.programs.iter().enumerate() {
            root += &format!(
                "mod {}_{index} {{\nuse {name} as library;\n{program}}}\n",
                section.title
            );
        }
    }
    batch.write("lib.rs", &root);
    batch.finish("guide", "[lib]\npath = 'lib.rs'");
    batch.run_cargo("check --workspace --no-default-features");
}
