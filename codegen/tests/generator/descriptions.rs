//! No description becomes code that `cargo test` would run.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};

const PIECES: &[&str] = &[
    "\n",
    "\n",
    "\n\n",
    "\r",
    " ",
    "  ",
    "    ",
    "       ",
    "\t",
    "- ",
    "- ",
    "1. ",
    "2. ",
    "10) ",
    "* ",
    "> ",
    "# ",
    "a",
    "b",
    "CODE",
    "```",
    "```rust",
    "````",
    "~~~",
    "`",
    "![](x.png)",
    "[]()",
    "<div>",
    "<!--",
    "-->",
    "[^n]: ",
    "|a|\n|-|\n",
    "===",
    "**",
    "\\",
    "&#9;",
    "&#10;",
    "\u{a0}",
];

fn spec(summary: &str, description: &str) -> String {
    let text = serde_json::json!({"type": "string", "description": description});
    let spec = serde_json::json!({
        "openapi": "3.1.0",
        "info": {"title": "Prose", "version": "1", "summary": summary, "description": description},
        "paths": {"/a/{id}": {"get": {
            "summary": summary,
            "description": description,
            "parameters": [
                {"name": "id", "in": "path", "required": true, "schema": text},
                {"name": "q", "in": "query", "schema": text},
            ],
        }}},
        "components": {"schemas": {
            "A": {"type": "object", "description": description, "properties": {"a": text}},
        }},
    });
    spec.to_string()
}

/// The README, and each run of `///` lines.
fn documents(path: &str, text: &str) -> Vec<String> {
    if path.ends_with(".md") {
        return vec![text.to_owned()];
    }
    let mut documents = vec![String::new()];
    for line in text.lines() {
        match line.trim_start().strip_prefix("///") {
            Some(line) => {
                let line = line.strip_prefix(' ').unwrap_or(line);
                *documents.last_mut().unwrap() += &format!("{line}\n");
            }
            None => documents.push(String::new()),
        }
    }
    documents
}

fn assert_only_our_example_runs(summary: &str, description: &str) {
    let files = crate::generate(&spec(summary, description)).unwrap().files;
    let mut examples = 0;
    for (path, text) in files.iter().filter(|(path, _)| !path.contains("runtime/")) {
        for document in documents(path, text) {
            let options = Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES;
            let mut events = Parser::new_ext(&document, options);
            while let Some(event) = events.next() {
                match event {
                    Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(tag))) if &*tag == "text" => {
                    }
                    Event::Start(Tag::CodeBlock(_)) => {
                        let is_ours = matches!(events.next(), Some(Event::Text(code)) if code.contains("fn example("));
                        assert!(
                            is_ours,
                            "{summary:?} {description:?} in {path}:\n{document}"
                        );
                        examples += 1;
                    }
                    _ => {}
                }
            }
        }
    }
    assert_eq!(examples, 2, "{summary:?} {description:?}");
}

#[test]
fn an_empty_item_does_not_turn_text_into_code() {
    let description = "- a\n  1. ![](x.png)\n  2. - b\n\n       CODE";
    assert_only_our_example_runs("", description);
    let files = crate::generate(&spec("", description)).unwrap().files;
    assert!(files["README.md"].contains("CODE"));
}

#[test]
fn random_descriptions_hold_no_code() {
    let mut random = fastrand::Rng::with_seed(19);
    let mut text = |most| -> String {
        let pieces = (0..random.usize(..most)).map(|_| PIECES[random.usize(..PIECES.len())]);
        pieces.collect()
    };
    for _ in 0..500 {
        assert_only_our_example_runs(&text(8), &text(40));
    }
}
