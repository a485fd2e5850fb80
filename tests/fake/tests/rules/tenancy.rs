use anthropic_memory_stores_fake::{Fake, NewStore};
use serde_json::json;

use crate::support::{Api, send};

#[test]
fn a_workspace_sees_only_its_own_stores() {
    let (api, own) = Api::with_store();
    let workspace = api.add_workspace();
    let key = api.add_key(&[&workspace]).unwrap();
    let other = api
        .add_store_in(&workspace, NewStore::new("Other"))
        .unwrap();
    let memory = api.add_memory(&other, "/a", "private").unwrap();
    let get = |target: &str| send(api.request_as(&key.secret, None, "GET", target));

    assert_eq!(api.get("").column("id"), [own.as_str()]);
    assert_eq!(get("").column("id"), [other.as_str()]);
    assert_eq!(get("").headers["anthropic-workspace-id"], workspace);
    assert_eq!(get(&format!("/{own}")).status, 404);
    for (method, target) in [
        ("GET", format!("/{other}")),
        ("GET", format!("/{other}/memories/{memory}")),
        ("GET", format!("/{own}/memories/{memory}")),
        ("GET", format!("/{other}/memory_versions")),
        ("POST", format!("/{other}/archive")),
        ("DELETE", format!("/{other}")),
    ] {
        assert_eq!(api.call(method, &target).status, 404, "{method} {target}");
    }
    assert_eq!(api.stores().len(), 1);
    assert_eq!(api.stores_in(&workspace).unwrap()[0]["id"], other);
}

#[test]
fn the_workspace_header_follows_the_reach_of_the_key() {
    let api = Api::start();
    let organization = api.add_organization_key().secret;
    let [a, b, c] = [(); 3].map(|()| api.add_workspace());
    let (a, b, c) = (a.as_str(), b.as_str(), c.as_str());
    let tied = api.add_key(&[a]).unwrap().secret;
    let spanning = api.add_key(&[a, b]).unwrap().secret;
    for (key, named, status, ran_in) in [
        (&tied, None, 200, Some(a)),
        (&tied, Some(a), 200, Some(a)),
        (&tied, Some(b), 404, None),
        (&spanning, None, 400, None),
        (&spanning, Some("mine"), 400, None),
        (&spanning, Some(b), 200, Some(b)),
        (&spanning, Some(c), 404, None),
        (&organization, None, 400, None),
        (&organization, Some(c), 200, Some(c)),
        (&organization, Some("wrkspc_01Unknown"), 404, None),
    ] {
        let reply = send(api.request_as(key, named, "GET", ""));
        assert_eq!(reply.status, status, "{key} in {named:?}");
        let recorded = api.requests().pop().unwrap();
        assert_eq!(recorded.workspace_id.as_deref(), ran_in);
    }
}

#[test]
fn a_cursor_works_only_in_its_workspace() {
    let api = Api::start();
    api.add_sample_stores();
    let key = api.add_key(&[&api.add_workspace()]).unwrap();
    let target = format!("?page={}", api.get("").cursor().unwrap());
    assert_eq!(api.get(&target).status, 200);
    send(api.request_as(&key.secret, None, "GET", &target)).assert_invalid("page");
}

#[test]
fn a_key_signs_its_writes_until_it_is_revoked() {
    let (api, store) = Api::with_store();
    let memory = api.add_memory(&store, "/a", "secret").unwrap();
    let version = api.versions(&store).unwrap().remove(0);
    let key = api.add_key(&[Fake::WORKSPACE_ID]).unwrap();
    let call = |method, target: &str| send(api.request_as(&key.secret, None, method, target));

    call("DELETE", &format!("/{store}/memories/{memory}")).ok();
    let id = version["id"].as_str().unwrap();
    call("POST", &format!("/{store}/memory_versions/{id}/redact")).ok();
    let [deletion, creation] = api.versions(&store).unwrap().try_into().unwrap();
    let actor = json!({ "type": "api_actor", "api_key_id": key.id });
    assert_eq!(deletion["created_by"], actor);
    assert_eq!(creation["redacted_by"], actor);
    assert_eq!(creation["created_by"]["api_key_id"], Fake::API_KEY_ID);

    api.revoke(&key.secret).unwrap();
    assert_eq!(call("GET", "").error(), (401, "authentication_error"));
    assert_eq!(api.get("").status, 200);
    assert!(api.revoke(&key.secret).is_err());
}

#[test]
fn an_unknown_workspace_is_named_in_the_error() {
    let fake = Fake::start().unwrap();
    for error in [
        fake.add_key(&[Fake::WORKSPACE_ID, "typo"]).unwrap_err(),
        fake.add_store_in("typo", NewStore::new("a")).unwrap_err(),
        fake.stores_in("typo").unwrap_err(),
    ] {
        assert_eq!(error.to_string(), "workspace `typo` was not found");
    }
    assert!(fake.add_key(&[]).is_err());
}
