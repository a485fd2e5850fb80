//! `diff`, on the page size that `.items()` requests.

use serde_json::json;

use crate::{SHOP, Scratch};

/// The shop's spec, with `bound` on `limit` and the size caps `caps`, each as `(tag, maximum)`.
fn build_spec(bound: &str, caps: &[(&str, u32)]) -> String {
    let caps: Vec<_> = caps
        .iter()
        .map(|(value, maximum)| json!({"parameter": "tags", "value": value, "maximum": maximum}))
        .collect();
    let paging = format!("size: limit, size-caps: {}", json!(caps));
    SHOP.replace("maximum: 100", bound)
        .replace("size: limit", &paging)
}

#[test]
fn larger_page_size_breaks_the_new_crate() {
    let scratch = Scratch::with_spec(SHOP).commit();
    scratch.edit("spec.yaml", "maximum: 100", "maximum: 1000");
    scratch.run("diff --spec spec.yaml").assert(
        1,
        "breaking: x-rust-paging: changed the page size that `.items()` requests from 100 to 1000
    in list_items
    breaks the new crate against the old server\n",
    );
}

#[test]
fn larger_page_size_in_a_request_body_breaks_the_new_crate() {
    let spec = SHOP.replace("    get:\n      operationId: list_items", "    put:\n      operationId: list_items
      requestBody: {content: {application/json: {schema: {properties: {window: {properties: {rows: {type: integer, maximum: 30}}}}}}}}")
        .replace("size: limit", "size: /window/rows");
    let scratch = Scratch::with_spec(&spec).commit();
    scratch.edit("spec.yaml", "maximum: 30", "maximum: 31");
    assert_eq!(scratch.find_affected_clients(), ["new_crate"]);
}

#[test]
fn verdict_follows_the_effective_page_size() {
    const MAX_100: &str = "maximum: 100";
    const EXCLUSIVE_100: &str = "maximum: 100, exclusiveMaximum: true";
    const NEW: &[&str] = &["new_crate"];
    const OLD: &[&str] = &["old_crate"];
    const BOTH: &[&str] = &["new_crate", "old_crate"];
    let capped = |maximum| build_spec(MAX_100, &[("full", maximum)]);
    let uncapped = |bound| build_spec(bound, &[]);
    for (case, old, new, expected) in [
        (
            "maximum becomes inclusive",
            uncapped(EXCLUSIVE_100),
            uncapped(MAX_100),
            NEW,
        ),
        (
            "same size, written as exclusive",
            uncapped("maximum: 99"),
            uncapped(EXCLUSIVE_100),
            &[],
        ),
        (
            "maximum is removed",
            uncapped(MAX_100),
            uncapped("default: 5"),
            &[],
        ),
        (
            "maximum is added",
            uncapped("default: 5"),
            uncapped(MAX_100),
            BOTH,
        ),
        (
            "maximum rises above a cap",
            capped(20),
            build_spec("maximum: 200", &[("full", 20)]),
            NEW,
        ),
        ("cap rises", capped(20), capped(50), NEW),
        ("cap is removed", capped(20), uncapped(MAX_100), NEW),
        ("cap falls", capped(20), capped(10), OLD),
        ("cap is added", uncapped(MAX_100), capped(20), OLD),
        (
            "cap moves to another value",
            capped(20),
            build_spec(MAX_100, &[("long", 20)]),
            BOTH,
        ),
        ("cap rises with no effect", capped(100), capped(500), &[]),
        (
            "lower cap still applies",
            build_spec(MAX_100, &[("full", 20), ("full", 50)]),
            capped(20),
            &[],
        ),
    ] {
        let scratch = Scratch::with_spec(&old).commit();
        scratch.write("spec.yaml", &new);
        assert_eq!(scratch.find_affected_clients(), expected, "{case}");
    }
}
