//! `diff`, on what is sent, checked, retried and read.

use std::fs;
use std::path::Path;

use crate::{Ran, SHOP, Scratch};

/// Edits a committed spec, one way after another.
struct Shop(Scratch);

impl Shop {
    fn new() -> Self {
        Self(Scratch::with_spec(SHOP).commit())
    }

    #[track_caller]
    fn diff_after(&self, from: &str, to: &str) -> Ran {
        assert!(SHOP.contains(from), "the spec has no {from:?}");
        self.0.write("spec.yaml", &SHOP.replace(from, to));
        self.0.run("diff --spec spec.yaml")
    }

    #[track_caller]
    fn breaks(&self, from: &str, to: &str, line: &str) {
        self.diff_after(from, to)
            .assert(1, &format!("\nbreaking: {line}\n"));
    }

    #[track_caller]
    fn passes(&self, from: &str, to: &str, line: &str) {
        self.diff_after(from, to).assert(0, &format!(": {line}\n"));
    }
}

#[test]
fn another_destination_breaks() {
    let shop = Shop::new();
    shop.breaks(
        "  /items:",
        "  /goods:",
        "changed path from /items to /goods\n    in add_item, list_items",
    );
    shop.breaks(
        "  /items:",
        "  /items?v=2:",
        "changed path from /items to /items?v=2",
    );
    shop.breaks(
        "    post:",
        "    patch:",
        "changed method from POST to PATCH\n    in add_item",
    );
    shop.breaks(
        "shop.example",
        "mall.example",
        "changed server from https://shop.example to https://mall.example\n    in every operation",
    );
    shop.breaks(
        "{shelf}/items/{item}",
        "{item}/items/{shelf}",
        "path `shelf`: changed position from 1 to 2",
    );
}

#[test]
fn other_credentials_break() {
    let shop = Shop::new();
    shop.breaks(
        "[SHOP_KEY]",
        "[SHOP_TOKEN]",
        "x-rust-environment: changed credential from [SHOP_KEY] to [SHOP_TOKEN]",
    );
    shop.passes(
        "[SHOP_KEY]",
        "[SHOP_KEY, SHOP_TOKEN]",
        "changed credential from [SHOP_KEY] to [SHOP_KEY, SHOP_TOKEN]",
    );
    shop.breaks(
        "{type: http, scheme: bearer}",
        "{type: apiKey, in: header, name: x-key}",
        "changed security from [bearer] to [header `x-key`]",
    );
    shop.passes(
        "[{key: []}]",
        "[{key: []}, {}]",
        "credential: changed required from true to false",
    );
}

#[test]
fn other_retries_break() {
    let shop = Shop::new();
    shop.breaks(
        "operationId: add_item",
        "operationId: add_item\n      x-rust-idempotent: true",
        "changed x-rust-idempotent from false to true\n    in add_item",
    );
    shop.breaks(
        ", retry-statuses: [409]",
        "",
        "x-rust-errors: removed retry-statuses [409]",
    );
}

#[test]
fn a_parameter_that_is_sent_differently_breaks() {
    let shop = Shop::new();
    shop.breaks(
        "include_sold",
        "includeSold",
        "query `include_sold`: changed name from `include_sold` to `includeSold`\n    in list_items",
    );
    shop.breaks(
        "include_sold, in: query",
        "include_sold, in: header",
        "query `include_sold`: changed in from query to header",
    );
    shop.breaks(
        "explode: true",
        "explode: false",
        "query `tags`: changed style from exploded to joined by ','",
    );
    shop.breaks(
        "[v1]",
        "[v2]",
        "header `shop-version`: changed constant from \"v1\" to \"v2\"",
    );
    shop.breaks(
        "        - {name: page,",
        "        - {name: mode, in: query, required: true, schema: {type: string, enum: [new]}}\n        - {name: page,",
        "added parameter query `mode` (required string)",
    );
    shop.breaks(
        "cursor: page, size: limit",
        "cursor: page",
        "x-rust-paging: removed size limit",
    );
}

#[test]
fn a_tighter_bound_on_a_request_breaks_and_a_looser_one_passes() {
    let shop = Shop::new();
    shop.breaks(
        "maximum: 100",
        "maximum: 50",
        "query `limit`: changed maximum from 100 to 50\n    in get_item, list_items",
    );
    shop.passes(
        "minimum: 1,",
        "minimum: 0,",
        "query `limit`: changed minimum from 1 to 0",
    );
    shop.breaks(
        "maxLength: 80",
        "maxLength: 80, minLength: 1",
        "body.title: added minLength 1",
    );
    shop.passes(", maxLength: 80", "", "body.title: removed maxLength 80");
}

#[test]
fn a_bound_in_characters_that_the_one_in_bytes_implies_passes() {
    let spec = SHOP.replace("maxLength: 80", "x-rust-max-bytes: 80");
    let scratch = Scratch::with_spec(&spec).commit();
    for (characters, code) in [(80, 0), (79, 1)] {
        let both = format!("x-rust-max-bytes: 80, maxLength: {characters}");
        scratch.write("spec.yaml", &spec.replace("x-rust-max-bytes: 80", &both));
        scratch
            .run("diff --spec spec.yaml")
            .assert(code, "added maxLength");
    }
}

#[test]
fn variants_that_trade_values_break() {
    Shop::new().breaks(
        "[red, green]",
        "[red, green], x-rust-variants: {red: Green, green: Red}",
        "Colour::Red: changed value from \"red\" to \"green\"",
    );
}

#[test]
fn deprecating_enum_value_passes_and_removing_it_breaks() {
    let deprecated = "[red, green], x-rust-deprecated-values: [red]";
    Shop::new().passes(
        "[red, green]",
        deprecated,
        "Colour: added deprecation of value \"red\"",
    );
    let shop = Shop(Scratch::with_spec(&SHOP.replace("[red, green]", deprecated)).commit());
    shop.breaks("[red, green]", "[green]", "Colour: removed value \"red\"");
}

#[test]
fn what_the_client_leaves_to_the_server_is_listed_and_passes() {
    let shop = Shop::new();
    shop.passes(
        "maxLength: 500",
        "maxLength: 9",
        "Item.note: changed maxLength from 500 to 9",
    );
    shop.passes(
        "default: false",
        "default: true",
        "changed default from false to true",
    );
    shop.passes(
        "maxLength: 80",
        "maxLength: 80, pattern: ^a",
        "body.title: added pattern `^a`",
    );
    shop.passes(
        "[red, green]",
        "[red, green, blue]",
        "Colour: added value \"blue\"",
    );
    shop.passes(
        "multipleOf: 2",
        "multipleOf: 3",
        "changed multipleOf from 2 to 3",
    );
}

#[test]
fn a_response_that_no_longer_decodes_breaks() {
    let shop = Shop::new();
    shop.breaks(
        "      required: [title]\n      properties:\n",
        "      required: [title, made]\n      properties:\n        made: {type: string}\n",
        "Item: added field `made` (required string)\n    in every operation",
    );
    shop.breaks(
        "        colour:",
        "        Colour:",
        "Item.colour: changed name from `colour` to `Colour`",
    );
    shop.breaks(
        "[red, green]",
        "[RED, green]",
        "Colour: removed value \"red\"",
    );
    shop.breaks(
        "[fixed]",
        "[FIXED]",
        "Price(\"fixed\"): changed tag from \"fixed\" to \"FIXED\"",
    );
    shop.breaks("'201'", "'202'", "removed response 201 [application/json]");
}

#[test]
fn a_change_to_a_shared_definition_is_listed_once() {
    let shop = Shop::new();
    let inherited = shop.diff_after("minimum: 5", "minimum: 6");
    inherited.assert(
        1,
        "Auction.cents, Fixed.cents: changed minimum from 5 to 6\n",
    );
    inherited.assert(1, "\n1 breaking change since");
    let named = shop.diff_after("maxLength: 12", "maxLength: 8");
    named.assert(
        1,
        "body.sku, path `item`: changed maxLength from 12 to 8\n    in add_item, get_item\n",
    );
    named.assert(1, "\n1 breaking change since");
}

#[test]
fn what_the_wire_never_sees_is_no_change() {
    let shop = Shop::new();
    for (from, to) in [
        ("What it is called.", "Its name."),
        ("description: A page.", "description: Some items."),
        ("[red, green]", "[green, red]"),
        (
            "parameters/Limit'",
            "parameters/Limit' # The size of a page.",
        ),
    ] {
        shop.diff_after(from, to).assert(0, "the same as at HEAD.");
    }
    let renamed = shop.diff_after("get_item", "fetch_item");
    renamed.assert(1, "removed Client::get_item()");
    assert!(!renamed.output.contains("On the wire"), "{renamed:?}");
}

#[test]
fn a_type_that_changes_because_it_is_now_sent_names_the_cause() {
    let new_operation = "  /restock:
    post:
      operationId: restock
      requestBody: {content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Item'}}}}}
      responses: {'204': {description: Done.}}
components:\n";
    Shop::new()
        .diff_after("components:\n", new_operation)
        .assert(1, "Item is now sent by restock");
}

#[test]
fn every_accepted_spec_is_the_same_as_itself() {
    let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures/spec-cases/accept");
    let scratch = Scratch::new();
    let mut names = Vec::new();
    for entry in fs::read_dir(cases).unwrap() {
        let entry = entry.unwrap();
        let name = entry.file_name().into_string().unwrap();
        fs::copy(entry.path(), scratch.path(&name)).unwrap();
        names.push(name);
    }
    let scratch = scratch.commit();
    assert!(names.len() > 20);
    for name in names {
        scratch
            .run(&format!("diff --spec {name}"))
            .assert(0, "the same as at HEAD.");
    }
}

#[test]
fn each_break_says_whom_it_breaks() {
    const OLD: &str = "the old crate against the new server";
    const NEW: &str = "the new crate against the old server";
    let both = format!("{OLD}, and {NEW}");
    let title = "title: {type: string, description: What it is called.}";
    let required = "      required: [title]\n      properties:";
    let parts = "items: {$ref: '#/components/schemas/Item'}}\n        size";
    let shop = Shop::new();
    for (from, to, change, whom) in [
        (
            required,
            "      properties:",
            "Item.title: changed required from true to false",
            OLD,
        ),
        (
            title,
            "title: {type: string, nullable: true}",
            "Item.title: changed nullable",
            OLD,
        ),
        (
            title,
            "title: {type: string, writeOnly: true}",
            "Item: removed field `title`",
            OLD,
        ),
        (
            title,
            "title: {}",
            "Item.title: changed type from string to any",
            OLD,
        ),
        (
            title,
            "title: {oneOf: [{type: string}, {type: integer}]}",
            "Item.title: added member",
            OLD,
        ),
        (
            title,
            "title: {type: string, format: date}",
            "Item.title: changed type",
            NEW,
        ),
        (
            title,
            "title: {type: integer}",
            "Item.title: changed type",
            &both,
        ),
        (
            parts,
            "items: {allOf: [{$ref: '#/components/schemas/Item'}], nullable: true}}\n        size",
            "Item.parts[]: changed nullable",
            OLD,
        ),
        (
            required,
            "      required: [title, colour]\n      properties:",
            "Item.colour: changed required",
            NEW,
        ),
        (
            "              required: [title]",
            "              required: [title, sku]",
            "body.sku: changed required",
            OLD,
        ),
        (
            "minimum: 1,",
            "enum: [10],",
            "query `limit`: added value 10",
            OLD,
        ),
        (
            "maximum: 100",
            "maximum: 50",
            "query `limit`: changed maximum",
            &both,
        ),
        (
            "        '201':",
            "        '204': {description: None.}\n        '201':",
            "added response 204",
            OLD,
        ),
        (
            "[SHOP_KEY]",
            "[KEY]",
            "x-rust-environment: changed credential",
            NEW,
        ),
    ] {
        let ran = shop.diff_after(from, to);
        ran.assert(1, &format!("\nbreaking: {change}"));
        let (_, rest) = ran
            .output
            .split_once(&format!("\nbreaking: {change}"))
            .unwrap();
        let said = rest
            .lines()
            .find_map(|line| line.strip_prefix("    breaks "));
        assert_eq!(said, Some(whom), "{}", ran.output);
    }
}

#[test]
fn an_optional_response_field_may_become_nullable_for_the_old_crate() {
    Shop::new().passes(
        "code: {type: string}",
        "code: {type: string, nullable: true}",
        "Failure.code: changed nullable from false to true",
    );
}
