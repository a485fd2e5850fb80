//! `upstream`, with the shop's spec as ours and an edited copy as the vendor's.

use crate::{Ran, SHOP, Scratch};

const UPSTREAM: &str = "upstream vendor.yaml --spec spec.yaml";
const RECORD: &str = "spec.upstream.txt";

impl Scratch {
    #[track_caller]
    fn upstream_with(&self, edits: &[(&str, &str)]) -> Ran {
        let mut vendor = SHOP.to_owned();
        for (from, to) in edits {
            assert!(vendor.contains(from), "the spec has no {from:?}");
            vendor = vendor.replace(from, to);
        }
        self.write("vendor.yaml", &vendor);
        self.run(UPSTREAM)
    }

    fn accept(&self) -> Ran {
        self.run(&format!("{UPSTREAM} --accept"))
    }
}

#[test]
fn names_prose_wrappers_and_other_paths_do_not_matter() {
    let elsewhere = "  /itemsets: {get: {responses: {'200': {description: Events., content: {text/event-stream: {}}}}}}
  /orders: {get: {responses: {'204': {description: None.}}}}
components:\n";
    let ran = Scratch::with_spec(SHOP).upstream_with(&[
        ("x-rust-environment: {credential: [SHOP_KEY]}\n", ""),
        ("x-rust-errors: {code: /code, retry-statuses: [409]}\n", ""),
        (
            "x-rust-paging: {items: data, next: next, cursor: page, size: limit}",
            "x-paged: true",
        ),
        ("Item", "BetaArticle"),
        ("Fixed", "BetaFixed"),
        ("operationId: ", "operationId: beta_"),
        ("  /items:", "  /items?beta=true:"),
        ("{shelf}", "{shelf_id}"),
        ("name: shelf,", "name: shelf_id,"),
        ("shop-version", "Shop-Version"),
        ("What it is called.", "The vendor's words."),
        ("default: {$ref", "'404': {$ref"),
        (
            "[{type: integer, multipleOf: 2}, {type: number}]",
            "[{type: number}, {type: integer}]",
        ),
        (
            "schema: {$ref: '#/components/schemas/BetaArticle'}",
            "schema: {oneOf: [{$ref: '#/components/schemas/BetaArticle'}]}",
        ),
        ("minimum: 5", "minimum: 5, a-slip: true"),
        ("components:\n", elsewhere),
    ]);
    ran.assert(0, "has 0 known differences");
}

#[test]
fn each_line_says_what_to_edit() {
    let under_our_paths = "  /items/count: {get: {responses: {'204': {description: None.}}}}
  /items/watch: {get: {responses: {'200': {$ref: '#/components/responses/Absent'}}}}
components:\n";
    let ran = Scratch::with_spec(SHOP).upstream_with(&[
        ("components:\n", under_our_paths),
        ("include_sold", "includeSold"),
        ("maximum: 100", "maximum: 50"),
        ("[v1]", "[v2]"),
        ("maxLength: 80", "maxLength: 80, nullable: true"),
        (
            "note: {type: string, nullable: true, maxLength: 500}",
            "note: {type: integer}",
        ),
        (
            "        parts:",
            "        \"two\\nlines\": {type: boolean}\n        parts:",
        ),
        ("[red, green]", "[red, blue]"),
        ("[gifts]", "[gifts, vouchers]"),
        ("[auction]", "[bid]"),
    ]);
    assert_eq!(ran.code, 1);
    insta::assert_snapshot!(ran.output);
}

#[test]
fn a_recorded_difference_passes_until_it_goes() {
    let scratch = Scratch::with_spec(SHOP);
    let vouchers = ("[gifts]", "[gifts, vouchers]");
    scratch
        .upstream_with(&[vouchers])
        .assert(1, "new: Feature: add value \"vouchers\"\n");
    assert!(!scratch.path(RECORD).exists());

    scratch.accept().assert(0, "added 1 difference, removed 0.");
    scratch.run(UPSTREAM).assert(0, "has 1 known difference.");

    scratch.edit("spec.yaml", vouchers.0, vouchers.1);
    scratch
        .run(UPSTREAM)
        .assert(1, "gone: Feature: add value \"vouchers\"\n");
    scratch.accept().assert(0, "removed 1.");
    scratch.run(UPSTREAM).assert(0, "has 0 known differences.");
}

#[test]
fn accepting_keeps_the_comments_of_what_remains() {
    let scratch = Scratch::with_spec(SHOP);
    scratch.write(
        RECORD,
        "# From May.\n\n# Withdrawn.\nFeature: add value \"a\"\n\n\
         # Private.\nFeature: add value \"b\"\nFeature: add value \"c\"\n",
    );
    scratch
        .upstream_with(&[("[gifts]", "[gifts, c, d]")])
        .assert(1, "1 difference appeared and 2 went");
    scratch.accept().assert(0, "");
    assert_eq!(
        scratch.read(RECORD),
        "# From May.\n\n# Private.\nFeature: add value \"c\"\n\n# Not yet reviewed.\nFeature: add value \"d\"\n"
    );
}

#[test]
fn a_bad_file_exits_with_2_and_leaves_the_record_alone() {
    let scratch = Scratch::with_spec(SHOP);
    scratch.write(RECORD, "Feature: add value \"a\"\n");
    scratch.accept().assert(2, "cannot read vendor.yaml");
    for text in [
        "",
        "404: Not Found",
        "<html>",
        "{\"openapi\": \"3.1.0\", \"paths\": {",
        "swagger: '2.0'",
    ] {
        scratch.write("vendor.yaml", text);
        scratch.accept().assert(2, "vendor.yaml has");
    }
    assert_eq!(scratch.read(RECORD), "Feature: add value \"a\"\n");
}

/// A document with `GET /items` once for each fixed query. Each has a parameter that is named by its label.
fn build_document(operations: &[(&str, &str)]) -> String {
    let mut document = "openapi: 3.0.3\ninfo: {title: Shop, version: '1'}\npaths:\n".to_owned();
    for (query, label) in operations {
        let schema = match *label {
            "broken" => "{$ref: '#/components/schemas/Absent'}",
            _ => "{type: string}",
        };
        document += &format!(
            "  /items{query}: {{get: {{responses: {{'204': {{description: None.}}}}, \
             parameters: [{{name: {label}, in: query, schema: {schema}}}]}}}}\n"
        );
    }
    document
}

/// Runs `upstream` with the vendor's operations in both orders, and asserts that the order has no effect.
#[track_caller]
fn run_in_both_orders(ours: &[(&str, &str)], vendor: &[(&str, &str)]) -> Ran {
    let scratch = Scratch::with_spec(&build_document(ours));
    scratch.write("vendor.yaml", &build_document(vendor));
    let forward = scratch.run(UPSTREAM);
    let reversed: Vec<_> = vendor.iter().rev().copied().collect();
    scratch.write("vendor.yaml", &build_document(&reversed));
    assert_eq!(scratch.run(UPSTREAM).output, forward.output);
    forward
}

#[test]
fn selects_vendor_operation_with_closest_fixed_query() {
    let vendor = [("?beta=true&cloud=true", "cloud"), ("?beta=true", "direct")];
    let no_differences = "has 0 known differences";
    run_in_both_orders(&[("", "direct")], &vendor).assert(0, no_differences);
    run_in_both_orders(&[("?cloud=true", "cloud")], &vendor).assert(0, no_differences);
    run_in_both_orders(&[("?cloud=true&beta=true", "cloud")], &vendor).assert(0, no_differences);
    let both = [("?cloud=true", "cloud"), ("", "direct")];
    run_in_both_orders(&both, &vendor).assert(0, no_differences);
    run_in_both_orders(&[("", "direct"), ("?v=2", "direct")], &[("", "direct")])
        .assert(1, "new: remove operation GET /items\n\n1 difference");
}

#[test]
fn does_not_fall_back_when_closest_vendor_operation_is_skipped() {
    let ours = [("", "direct")];
    run_in_both_orders(&ours, &[("?a=1", "broken"), ("?a=1&b=2", "cloud")])
        .assert(1, "cannot express the vendor's version\n\n1 difference");
    run_in_both_orders(&ours, &[("?a=1", "direct"), ("?a=1&b=2", "broken")])
        .assert(0, "has 0 known differences");
}

#[test]
fn rejects_tie_between_vendor_operations() {
    let vendor = [("?b=2", "one"), ("?a=1", "other"), ("?a=1&b=2", "far")];
    run_in_both_orders(&[("", "one")], &vendor).assert(
        2,
        "GET /items is equally close to each of these operations in the vendor's document:\n    \
         GET /items?a=1\n    GET /items?b=2\nadd the fixed query",
    );
}

#[test]
fn ignores_deprecated_value_that_vendor_lacks() {
    let deprecated = "[red, green], x-rust-deprecated-values: [red]";
    let scratch = Scratch::with_spec(&SHOP.replace("[red, green]", deprecated));
    scratch.upstream_with(&[]).assert(0, "has 0 known");
    scratch
        .upstream_with(&[("[red, green]", "[green]")])
        .assert(0, "has 0 known");
    scratch
        .upstream_with(&[("[red, green]", "[red]")])
        .assert(1, "new: Colour: remove value \"green\"\n\n1 difference");
}

const SMALLER_PAGES: (&str, &str) = ("maximum: 100", "maximum: 50");
const SHORTER_TITLES: (&str, &str) = ("maxLength: 80", "maxLength: 70");

#[test]
fn renamed_operations_keep_their_recorded_differences() {
    let scratch = Scratch::with_spec(SHOP);
    scratch.upstream_with(&[SMALLER_PAGES, SHORTER_TITLES]);
    scratch.accept().assert(0, "added 2 differences");

    // Two names trade places, and a third is new.
    scratch.edit(
        "spec.yaml",
        "operationId: add_item",
        "operationId: list_items",
    );
    scratch.edit(
        "spec.yaml",
        "operationId: list_items",
        "operationId: add_item",
    );
    scratch.edit("spec.yaml", "get_item", "show_item");
    scratch.run(UPSTREAM).assert(0, "has 2 known differences");

    scratch
        .accept()
        .assert(0, "added 0 differences, removed 0.");
    let record = scratch.read(RECORD);
    assert!(
        record.ends_with(
            "# Not yet reviewed.
body.title: change maxLength from 80 to 70, in list_items
query `limit`: change maximum from 100 to 50, in add_item, show_item

# operation add_item = GET /items
# operation list_items = POST /items
# operation show_item = GET /shelves/{}/items/{}
"
        ),
        "{record}"
    );
}

#[test]
fn a_difference_that_moves_to_another_operation_is_new_after_a_rename_too() {
    let scratch = Scratch::with_spec(SHOP);
    let deprecate = |name: &str| format!("{name}\n      deprecated: true");
    scratch.upstream_with(&[("get_item", &deprecate("get_item"))]);
    scratch.accept().assert(0, "added 1 difference");
    scratch.edit("spec.yaml", "get_item", "show_item");
    scratch
        .upstream_with(&[("add_item", &deprecate("add_item"))])
        .assert(1, "1 difference appeared and 1 went");
}

#[test]
fn a_record_from_the_second_release_opens_and_survives_a_rename() {
    let scratch = Scratch::with_spec(SHOP);
    let line = "query `limit`: change maximum from 100 to 50";
    scratch.write(
        RECORD,
        &format!("# Too low.\n{line}, in get_item, list_items\n"),
    );
    scratch
        .upstream_with(&[SMALLER_PAGES])
        .assert(0, "has 1 known");

    scratch.edit("spec.yaml", "get_item", "show_item");
    scratch.run(UPSTREAM).assert(0, "has 1 known");
    scratch
        .accept()
        .assert(0, "added 0 differences, removed 0.");
    let kept = format!("# Too low.\n{line}, in list_items, show_item\n\n# operation");
    assert!(scratch.read(RECORD).starts_with(&kept));

    scratch.write(RECORD, &format!("{line}, in add_item, list_items\n"));
    scratch
        .run(UPSTREAM)
        .assert(1, "1 difference appeared and 1 went");
}
