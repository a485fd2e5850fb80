use anthropic_memory_stores_fake::Fake;
use serde_json::json;

use crate::support::{Api, BETA, HEADERS, OLD_BETA, send};

#[test]
fn exactly_one_valid_credential_is_needed() {
    let api = Api::start();
    let bearer = format!("Bearer {}", Fake::API_KEY);
    let (bearer, key) = (("authorization", bearer.as_str()), HEADERS[0]);
    for (credentials, status) in [
        (vec![bearer], 200),
        (vec![key], 200),
        (vec![], 401),
        (vec![bearer, key], 401),
        (vec![("x-api-key", "wrong")], 401),
        (vec![("authorization", Fake::API_KEY)], 401),
    ] {
        let reply = send(api.with_headers("GET", "", &[&credentials, &HEADERS[1..]].concat()));
        assert_eq!(reply.status, status, "{credentials:?}");
        assert_eq!(
            reply.headers.contains_key("anthropic-workspace-id"),
            status == 200
        );
    }
}

#[test]
fn a_known_version_is_needed() {
    let api = Api::start();
    let request = || api.with_headers("GET", "", &[HEADERS[0], HEADERS[2]]);
    assert_eq!(
        send(request().header("anthropic-version", "2023-06-01")).status,
        200
    );
    send(request().header("anthropic-version", "2020-01-01")).assert_invalid("anthropic-version");
    send(request()).assert_invalid("anthropic-version");
}

#[test]
fn exactly_one_of_the_two_betas_is_needed() {
    let api = Api::start();
    let (with_other, both) = (format!("anything,{BETA}"), format!("{OLD_BETA},{BETA}"));
    for (betas, status) in [
        (vec![OLD_BETA], 200),
        (vec![&with_other], 200),
        (vec![BETA, BETA], 200),
        (vec![], 400),
        (vec!["anything"], 400),
        (vec![&both], 400),
        (vec![BETA, OLD_BETA], 400),
    ] {
        let mut headers = HEADERS[..2].to_vec();
        headers.extend(betas.iter().map(|beta| ("anthropic-beta", *beta)));
        assert_eq!(
            send(api.with_headers("GET", "", &headers)).status,
            status,
            "{betas:?}"
        );
    }
}

#[test]
fn the_workspace_must_be_the_keys_own() {
    let api = Api::start();
    for (workspace, status) in [
        (Fake::WORKSPACE_ID, 200),
        ("wrkspc_01Other", 404),
        ("mine", 400),
    ] {
        let request = api
            .request("GET", "")
            .header("anthropic-workspace-id", workspace);
        assert_eq!(send(request).status, status, "{workspace}");
    }
}

#[test]
fn an_error_carries_the_request_id_in_header_and_envelope() {
    let reply = Api::start().get("/a%2Fb");
    let request_id = reply.headers["request-id"].to_str().unwrap();
    assert!(request_id.starts_with("req_01"));
    let error = json!({ "type": "not_found_error", "message": "memory store `a/b` was not found" });
    assert_eq!(
        reply.body,
        json!({ "type": "error", "error": error, "request_id": request_id })
    );
}

#[test]
fn unknown_paths_and_methods_are_refused() {
    let (api, store) = Api::with_store();
    for target in [
        "/",
        "s",
        &format!("/{store}/"),
        &format!("/{store}/other"),
        "/memstore_01é",
    ] {
        assert_eq!(
            api.get(target).error(),
            (404, "not_found_error"),
            "{target}"
        );
    }
    assert_eq!(api.call("PATCH", &format!("/{store}")).status, 405);
}

#[test]
fn bad_queries_are_refused() {
    let api = Api::start();
    for (query, naming) in [
        ("colour=red", "colour"),
        ("limit=1&limit=2", "once"),
        ("limit=0", "limit"),
        ("limit=101", "limit"),
        ("include_archived=True", "include_archived"),
        ("created_at%5Bgte%5D=2026-01-01", "created_at[gte]"),
        (
            "created_at%5Blte%5D=2026-01-01T00:00:00+00:00",
            "created_at[lte]",
        ),
        ("page=page_AAAA%3D", "page"),
        ("page=%FF", "UTF-8"),
    ] {
        api.get(&format!("?{query}")).assert_invalid(naming);
    }
    assert_eq!(api.get("?beta=true&page=").ok(), &json!({ "data": [] }));
}

#[test]
fn bad_bodies_are_refused() {
    let (api, store) = Api::with_store();
    api.post("", json!({ "name": "a", "colour": "red" }))
        .assert_invalid("colour");
    api.post("", json!(["a"])).assert_invalid("JSON object");
    api.post(&format!("/{store}/archive"), json!({}))
        .assert_invalid("no body");
    send(api.json_request("", "{")).assert_invalid("JSON object");
    send(api.request("POST", "").body(r#"{"name":"a"}"#)).assert_invalid("content-type");
    assert_eq!(
        send(api.json_request("", " ".repeat(33 << 20))).error(),
        (413, "request_too_large")
    );
    assert_eq!(api.stores().len(), 1);
}
