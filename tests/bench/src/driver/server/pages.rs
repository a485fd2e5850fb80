//! Pages of memories or versions, written ahead with the tag `type` in a chosen place.

use anyhow::Context;
use bench::job::MAX_PAGE_SIZE;
use hyper::body::Bytes;
use serde_json::{Value, json};

use super::stub::Responder;

#[derive(Clone, Copy)]
pub enum TagPlace {
    First,
    Last,
}

/// Serves `items` in the basic view to a request with a query, and `store` to any other.
pub fn responder(store: &Value, mut items: Vec<Value>, tag: TagPlace) -> Responder {
    for item in &mut items {
        item["content"] = Value::Null;
    }
    let chunks: Vec<_> = items.chunks(MAX_PAGE_SIZE as usize).collect();
    let mut pages = Vec::new();
    for (index, chunk) in chunks.iter().enumerate() {
        let mut page = json!({ "data": chunk, "next_page": null });
        if index + 1 < chunks.len() {
            page["next_page"] = json!(format!("page_{}", index + 1));
        }
        pages.push(Bytes::from(print(&page, tag)));
    }
    let store = Bytes::from(store.to_string());

    Box::new(move |request| {
        let Some(query) = request.uri().query() else {
            return Ok(store.clone().into());
        };
        let cursor = query
            .split('&')
            .find_map(|pair| pair.strip_prefix("page=page_"));
        let index: usize = cursor.unwrap_or("0").parse()?;
        Ok(pages.get(index).cloned().context("no such page")?.into())
    })
}

/// Compact JSON, with the tag of every object in the given place.
fn print(value: &Value, tag: TagPlace) -> String {
    match value {
        Value::Array(items) => {
            let items: Vec<_> = items.iter().map(|item| print(item, tag)).collect();
            format!("[{}]", items.join(","))
        }
        Value::Object(fields) => {
            let mut keys: Vec<_> = fields.keys().collect();
            match tag {
                TagPlace::First => keys.sort_by_key(|key| *key != "type"),
                TagPlace::Last => keys.sort_by_key(|key| *key == "type"),
            }
            let pair = |key: &String| format!("{}:{}", json!(key), print(&fields[key], tag));
            let pairs: Vec<_> = keys.into_iter().map(pair).collect();
            format!("{{{}}}", pairs.join(","))
        }
        scalar => scalar.to_string(),
    }
}
