//! Which scheme `api_key` sets, and what the setters are called.

const SPEC: &str = "
openapi: 3.0.3
info: {title: Notes, version: '1'}
paths:
  /a:
    get: {security: [{oauth: [], app: []}], responses: {'204': {description: Done.}}}
    put: {security: [{key: []}, {token: []}], responses: {'204': {description: Done.}}}
components:
  securitySchemes:
    oauth: {type: http, scheme: bearer}
    token: {type: http, scheme: bearer}
    key: {type: apiKey, in: header, name: X-Key}
    app: {type: apiKey, in: header, name: X-App}
";

#[test]
fn two_schemes_at_once_neither_move_api_key_nor_rename_a_setter() {
    let files = crate::generate(SPEC).unwrap().files;
    let lines = files["src/client.rs"].lines();
    let setters: Vec<_> = lines
        .filter_map(|line| line.trim().strip_prefix("setter: "))
        .map(|name| name.trim_matches(['"', ',']))
        .collect();
    assert_eq!(
        setters,
        ["key_credential", "token_credential", "app_credential"]
    );
}
