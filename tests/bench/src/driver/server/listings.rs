//! One listing of people, served in each style of paging.

use anyhow::Context;
use hyper::body::Bytes;
use serde_json::json;

use super::stub::{Reply, Responder};

const PAGE_SIZE: usize = 100;

/// `count` is a multiple of the page size. Each style has its own path, and the parameter `at`.
pub fn responder(count: usize) -> Responder {
    let person = |number| json!({ "id": format!("person_{number:08}"), "name": format!("Zoë Ōkami the {number}th") });
    let mut pages = Vec::new();
    for start in (0..=count).step_by(PAGE_SIZE) {
        let end = count.min(start + PAGE_SIZE);
        let next = (end < count).then_some(end);
        let body = json!({
            "data": Vec::from_iter((start..end).map(person)),
            "cursor": next.map(|next| next.to_string()),
            "url": next.map(|next| format!("/people/url?at={next}")),
        });
        pages.push((Bytes::from(body.to_string()), next));
    }
    Box::new(move |request| {
        let at = request
            .uri()
            .query()
            .and_then(|query| query.strip_prefix("at="));
        let at = at.map(|at| at.trim_start_matches("person_").parse::<usize>());
        let style = request.uri().path();
        let index = match (style, at.transpose()?) {
            // The call that warms the client up.
            ("/events", _) => return Ok(Bytes::from("[]").into()),
            (_, None) => 0,
            ("/people/number", Some(number)) => number - 1,
            (_, Some(at)) => at.div_ceil(PAGE_SIZE),
        };
        let (body, next) = pages.get(index).cloned().context("no such page")?;
        let next = next.filter(|_| style == "/people/link");
        let link = next.map(|next| format!("<{style}?at={next}>; rel=\"next\""));
        Ok(Reply { body, link })
    })
}
