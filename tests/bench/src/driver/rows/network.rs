//! How long work takes against a server with a delay or a rate limit.

use std::time::Duration;

use anthropic_memory_stores_fake::RateLimit;
use bench::job::{Consumer, Paging, Work};

use super::{Group, Row, Subject, with_commas};
use crate::client::Scenario;
use crate::figure::Metric;

const GROUP: Group = Group {
    name: "network",
    heading: "Delays and rate limits",
    rival: "Official SDK",
    runs: 3,
};

/// Requests a second. Anthropic gives 1,200 reads a minute for Managed Agents.
const LIMIT: u32 = 20;

pub fn rows(divisor: usize) -> Vec<Row> {
    let mut rows = delays(5_000 / divisor);
    rows.extend(windows(20_000 / divisor));
    rows.extend(creates(200 / divisor));
    rows
}

fn listing(name: &str, how: &str, milliseconds: u64, mut scenario: Scenario) -> Row {
    scenario.setup.latency = Duration::from_millis(milliseconds);
    let count = with_commas(scenario.setup.stores);
    let title = format!("{count} stores at {milliseconds} ms, {how}");
    GROUP.row(name, &title, Subject::Client(scenario), Metric::Wall)
}

fn delays(count: usize) -> Vec<Row> {
    let defaults = Scenario::list_stores(count, Paging::Default, Consumer::Drops);
    let busy = Scenario::list_stores(count, Paging::Largest, Consumer::Awaits(20));
    vec![
        listing("delay-defaults", "each side's defaults", 20, defaults),
        listing("work-async", "20 ms of async work a page", 20, busy),
    ]
}

fn windows(count: usize) -> Vec<Row> {
    let unlimited = || Scenario::list_stores(count, Paging::Windows(8), Consumer::Drops);
    let mut limited = unlimited();
    limited.setup.rate_limit = Some(RateLimit::per_second(LIMIT));
    let how = format!("8 windows, {LIMIT} requests a second");
    vec![
        listing("rate-limit", &how, 50, limited).with_runs(1),
        listing("windows", "8 windows, no limit", 50, unlimited())
            .also(Metric::Requests)
            .with_runs(1),
    ]
}

fn creates(calls: usize) -> Vec<Row> {
    let row = |name, suffix, limit| {
        let mut scenario = Scenario::repeat(Work::CreateStoresAtOnce, calls);
        scenario.setup.rate_limit = Some(limit);
        let title = format!("{calls} creates at once, {LIMIT} a second{suffix}");
        GROUP
            .row(name, &title, Subject::Client(scenario), Metric::Successes)
            .also(Metric::SuccessRate { burst: LIMIT })
            .also(Metric::RequestsPerSuccess)
            .with_runs(1)
    };
    let limit = RateLimit::per_second(LIMIT).operation("create_memory_store");
    vec![
        row("creates", "", limit.clone()),
        row(
            "creates-no-hint",
            ", no `retry-after`",
            limit.without_retry_after(),
        ),
    ]
}
