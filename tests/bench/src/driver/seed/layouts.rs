//! Specs that are spread over many files, or corrected by a long overlay.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Map, Value, json};

/// An API with one operation for each schema, which `schema` writes or refers to.
fn document(count: usize, mut schema: impl FnMut(usize) -> Value) -> Value {
    let mut paths = Map::new();
    for index in 0..count {
        let content = json!({ "application/json": { "schema": schema(index) } });
        let responses = json!({ "200": { "description": "The thing.", "content": content } });
        let get = json!({ "operationId": format!("get_thing{index}"), "responses": responses });
        paths.insert(format!("/things/{index}"), json!({ "get": get }));
    }
    json!({ "openapi": "3.0.3", "info": { "title": "Things", "version": "1.0.0" }, "paths": paths })
}

fn thing() -> Value {
    let properties = json!({ "id": { "type": "string" }, "size": { "type": "integer" } });
    json!({ "type": "object", "required": ["id"], "properties": properties })
}

/// Writes a root file, and `files` schemas that each refer to another. It gives the root's path.
pub fn split_spec(folder: &Path, files: usize) -> Result<PathBuf> {
    fs::create_dir(folder.join("schemas"))?;
    for index in 0..files {
        let mut schema = thing();
        schema["properties"]["parent"] = json!({ "$ref": format!("Thing{}.json", index / 2) });
        fs::write(
            folder.join(format!("schemas/Thing{index}.json")),
            schema.to_string(),
        )?;
    }
    let root = document(
        files,
        |index| json!({ "$ref": format!("schemas/Thing{index}.json") }),
    );
    fs::write(folder.join("openapi.json"), root.to_string())?;
    Ok(folder.join("openapi.json"))
}

/// Writes a spec, and beside it an `overlay.json` that renames each operation. It gives the spec's path.
pub fn overlaid_spec(folder: &Path, actions: usize) -> Result<PathBuf> {
    let rename = |index| {
        json!({
            "target": format!("$.paths['/things/{index}'].get"),
            "update": { "x-rust-name": format!("thing{index}") },
        })
    };
    let overlay = json!({
        "overlay": "1.0.0",
        "info": { "title": "Names", "version": "1" },
        "actions": Vec::from_iter((0..actions).map(rename)),
    });
    fs::write(folder.join("overlay.json"), overlay.to_string())?;
    fs::write(
        folder.join("openapi.json"),
        document(actions, |_| thing()).to_string(),
    )?;
    Ok(folder.join("openapi.json"))
}
