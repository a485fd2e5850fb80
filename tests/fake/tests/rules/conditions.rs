use std::thread;
use std::time::{Duration, Instant};

use anthropic_memory_stores_fake::{Fake, NewStore, RateLimit, Rounding};
use flate2::read::GzDecoder;
use serde_json::{Value, json};

use crate::support::{Api, send, time};

#[test]
fn the_latencies_of_concurrent_requests_overlap() {
    let (api, latency) = (Api::start(), Duration::from_millis(200));
    api.set_latency(latency);
    let start = Instant::now();
    thread::scope(|scope| {
        for _ in 0..16 {
            scope.spawn(|| assert_eq!(api.get("").status, 200));
        }
    });
    assert!(
        (latency..latency * 12).contains(&start.elapsed()),
        "{:?}",
        start.elapsed()
    );
}

#[test]
fn the_rate_limit_allows_a_burst_and_then_names_the_wait() {
    let api = Api::start();
    api.set_rate_limit(2);
    assert_eq!(
        api.get("").headers["anthropic-ratelimit-requests-remaining"],
        "1"
    );
    assert_eq!(api.get("").status, 200);
    let refused = (0..20)
        .map(|_| api.get(""))
        .find(|reply| reply.status != 200)
        .unwrap();
    assert_eq!(refused.error(), (429, "rate_limit_error"));
    assert_eq!(refused.headers["retry-after"], "1");
    assert!(!refused.headers.contains_key("retry-after-ms"));

    thread::sleep(Duration::from_millis(500));
    assert_eq!(api.get("").status, 200);
    api.set_rate_limit(0);
    assert!((0..5).all(|_| api.get("").status == 200));
}

#[test]
fn gzip_is_used_when_both_sides_want_it() {
    let (api, _) = Api::with_store();
    let accepting = |codings| api.request("GET", "").header("accept-encoding", codings);
    let plain = send(accepting("gzip")).body;
    api.set_gzip(true);
    for codings in ["br", "gzip;q=0, *"] {
        assert_eq!(send(accepting(codings)).body, plain);
    }
    let response = accepting("br, gzip;q=0.5").send().unwrap();
    assert_eq!(response.headers()["content-encoding"], "gzip");
    assert_eq!(
        serde_json::from_reader::<_, Value>(GzDecoder::new(response)).unwrap(),
        plain
    );
}

#[test]
fn a_limit_on_one_operation_or_workspace_holds_up_no_other() {
    let api = Api::start();
    let busy = api.add_workspace();
    let key = api.add_organization_key().secret;
    let list_in = |workspace| send(api.request_as(&key, Some(workspace), "GET", "")).status;
    api.add_rate_limit(RateLimit::per_second(0).operation("create_memory_store"))
        .unwrap();
    api.add_rate_limit(RateLimit::per_second(0).workspace(&busy))
        .unwrap();

    let refused = api.post("", json!({ "name": "a" }));
    assert_eq!(refused.status, 429);
    assert_eq!(refused.headers["retry-after"], "1");
    assert_eq!([list_in(&busy), list_in(Fake::WORKSPACE_ID)], [429, 200]);
    api.set_rate_limit(0);
    assert_eq!(list_in(&busy), 200);

    assert!(
        api.add_rate_limit(RateLimit::per_second(1).operation("typo"))
            .is_err()
    );
    assert!(
        api.add_rate_limit(RateLimit::per_second(1).workspace("typo"))
            .is_err()
    );
}

#[test]
fn a_silent_limit_gives_no_hint_and_its_refusals_cost_no_other_limit() {
    let api = Api::start();
    api.set_rate_limit(1);
    let silent = RateLimit::per_second(0).operation("create_memory_store");
    api.add_rate_limit(silent.without_retry_after()).unwrap();
    let refused = api.post("", json!({ "name": "a" }));
    assert_eq!(refused.error(), (429, "rate_limit_error"));
    for name in refused.headers.keys().map(|name| name.as_str()) {
        assert!(
            !name.contains("retry") && !name.contains("ratelimit"),
            "{name}"
        );
    }
    assert_eq!(api.get("").status, 200);
}

#[test]
fn times_can_be_printed_rounded_while_filters_stay_exact() {
    let api = Api::start();
    for created_at in [
        "0001-01-01T10:00:00.5Z",
        "9999-01-01T10:00:00Z",
        "9999-01-01T10:00:00.4Z",
    ] {
        api.add_store(NewStore::new("a").created_at(time(created_at)));
    }
    let second = Duration::from_secs(1);
    for (rounding, expected) in [
        (Rounding::Down(second), ["00Z", "00Z", "00Z"]),
        (Rounding::Nearest(second), ["00Z", "00Z", "01Z"]),
        (Rounding::Up(second), ["01Z", "00Z", "01Z"]),
        (Rounding::Up(Duration::ZERO), ["00.400Z", "00Z", "00.500Z"]),
    ] {
        api.set_time_rounding(rounding);
        let times = api.list("?limit=1", "created_at");
        let seconds = times.iter().map(|time| time.rsplit(':').next().unwrap());
        assert_eq!(Vec::from_iter(seconds), expected, "{rounding:?}");
    }
    api.set_time_rounding(Rounding::Down(second));
    let later = api.list("?created_at[gte]=9999-01-01T10:00:00.1Z", "created_at");
    assert_eq!(later, ["9999-01-01T10:00:00Z"]);
}
