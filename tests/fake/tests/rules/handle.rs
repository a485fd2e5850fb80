use std::io::{Read, Write};
use std::net::TcpStream;
use std::thread;
use std::time::Duration;

use anthropic_memory_stores_fake::{Fake, NewStore};
use chrono::{TimeDelta, Utc};
use serde_json::json;

use crate::support::{Api, time};

#[test]
fn dropping_in_async_code_closes_a_waiting_connection() {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .build()
        .unwrap();
    runtime.block_on(async {
        let fake = Fake::start().unwrap();
        fake.set_latency(Duration::MAX);
        let mut stream = TcpStream::connect(fake.url().trim_start_matches("http://")).unwrap();
        stream
            .set_read_timeout(Some(Duration::from_secs(10)))
            .unwrap();
        stream.write_all(b"GET / HTTP/1.1\r\n\r\n").unwrap();
        while fake.request_count() == 0 {
            thread::yield_now();
        }
        drop(fake);
        assert_eq!(stream.read(&mut [0]).unwrap(), 0);
    });
}

#[test]
fn the_clock_starts_as_the_systems_and_can_run_ahead() {
    let fake = Fake::start().unwrap();
    fake.advance(Duration::from_secs(3600));
    fake.add_store(NewStore::new("Later"));
    let ahead = time(fake.stores()[0]["created_at"].as_str().unwrap()) - Utc::now();
    assert!(
        TimeDelta::minutes(59) < ahead && ahead <= TimeDelta::hours(1),
        "{ahead}"
    );
}

#[test]
fn ids_look_real_and_are_the_same_in_every_run() {
    let ((api, id), (_, again)) = (Api::with_store(), Api::with_store());
    assert_eq!(id, again);
    let digits = id.strip_prefix("memstore_01").unwrap();
    assert!(digits.len() == 22 && digits.chars().all(|digit| digit.is_ascii_alphanumeric()));
    assert_eq!(api.get(&format!("/{}", &id[..id.len() - 1])).status, 404);
}

#[test]
fn seeding_a_memory_keeps_the_path_rules_but_ignores_archiving() {
    let fake = Fake::start().unwrap();
    let store = fake.add_store(NewStore::new("Old").archived());
    assert!(
        fake.add_memory(&store, "/a", "")
            .unwrap()
            .starts_with("mem_01")
    );
    let failure = |store, path| fake.add_memory(store, path, "").unwrap_err().to_string();
    assert!(failure(&store, "/a/b").contains("conflicts"));
    assert!(failure(&store, "b").contains("must start with"));
    assert!(failure("other", "/b").contains("not found"));
}

#[test]
fn the_samples_are_as_documented() {
    let api = Api::start();
    api.add_sample_stores();
    let ids = api.list("?include_archived=true", "id");
    assert_eq!((ids.len(), api.list("?limit=20", "id").len()), (45, 42));
    let has_memories = |id: &&String| !api.get(&format!("/{id}/memories")).column("id").is_empty();
    assert_eq!(ids.iter().filter(has_memories).count(), 5);
}

#[test]
fn requests_are_always_counted_and_recorded_on_demand() {
    let api = Api::start();
    api.get("?created_at%5Bgte%5D=soon");
    api.post("", json!({ "name": "é" }));
    let [list, create] = api.requests().try_into().unwrap();
    assert_eq!(list.target, "/v1/memory_stores?created_at%5Bgte%5D=soon");
    assert_eq!((list.method.as_str(), list.status), ("GET", Some(400)));
    assert_eq!(create.operation, Some("create_memory_store"));
    assert_eq!(create.header("Content-Type"), Some("application/json"));
    assert_eq!(create.json(), Some(json!({ "name": "é" })));
    assert!(list.arrived_at < create.arrived_at);

    api.clear_requests();
    api.record_requests(false);
    api.get("");
    assert_eq!((api.requests().len(), api.request_count()), (0, 3));
}

#[test]
fn the_accessors_give_what_the_api_would_send() {
    let (api, store) = Api::with_store();
    api.add_memory(&store, "/b", "two").unwrap();
    api.add_memory(&store, "/a/a", "one").unwrap();
    let listed = |list| api.get(&format!("/{store}/{list}?view=full")).ok()["data"].clone();
    let memories = api.memories(&store).unwrap();
    assert_eq!(memories[0]["content"], "one");
    assert_eq!(json!(memories), listed("memories"));
    assert_eq!(
        json!(api.versions(&store).unwrap()),
        listed("memory_versions")
    );
    assert!(api.memories("other").is_err());
}
