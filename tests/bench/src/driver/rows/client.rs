//! The CPU and memory that a client spends, against a server with no delay.

use bench::job::{Consumer, Paging, Work};

use super::{Group, Row, Subject, with_commas};
use crate::client::Scenario;
use crate::figure::Metric;
use crate::server::{History, TagPlace};

const GROUP: Group = Group {
    name: "client",
    heading: "The client's CPU and memory",
    rival: "Official SDK",
    runs: 21,
};

pub fn rows(divisor: usize) -> Vec<Row> {
    let mut rows = store_listings(40_000 / divisor);
    rows.extend(history_listings(30_000 / divisor));
    rows.extend(small_calls(3_000 / divisor));
    rows.extend(large_memories(200 / divisor));
    rows.extend(memory_use(100_000 / divisor));
    rows
}

fn cpu_row(name: &str, title: &str, scenario: Scenario) -> Row {
    GROUP.row(name, title, Subject::Client(scenario), Metric::CpuPerItem)
}

fn store_listings(count: usize) -> Vec<Row> {
    let list = |paging| Scenario::list_stores(count, paging, Consumer::Drops);
    let mut gzip = list(Paging::Largest);
    gzip.setup.gzip = true;
    let mut tls = list(Paging::Largest);
    tls.setup.tls = true;
    let mut blocking = list(Paging::Largest);
    blocking.work = Work::ListStoresBlocking;
    vec![
        cpu_row(
            "list-defaults",
            "List stores, each side's defaults",
            list(Paging::Default),
        ),
        cpu_row(
            "list-100",
            "List stores, pages of 100",
            list(Paging::Largest),
        ),
        cpu_row("list-gzip", "List stores, pages of 100, gzip", gzip),
        cpu_row("list-tls", "List stores, pages of 100, TLS", tls),
        cpu_row(
            "list-blocking",
            "List stores, pages of 100, blocking",
            blocking,
        ),
    ]
}

fn history_listings(writes: usize) -> Vec<Row> {
    let mut rows = Vec::new();
    for (items, work) in [
        ("memories", Work::ListMemories),
        ("versions", Work::ListVersions),
    ] {
        for (place, tag) in [("first", TagPlace::First), ("last", TagPlace::Last)] {
            let mut scenario = Scenario::repeat(work, 1);
            scenario.setup.history = Some(History { writes, tag });
            let title = format!("List {items}, with the tag {place}");
            rows.push(cpu_row(&format!("{items}-tag-{place}"), &title, scenario));
        }
    }
    rows
}

fn small_calls(calls: usize) -> Vec<Row> {
    let row = |name, title, work| cpu_row(name, title, Scenario::repeat(work, calls));
    let concurrent = Work::GetStoreConcurrently { in_flight: 64 };
    vec![
        row("get-sequential", "Get a store", Work::GetStore),
        row("get-concurrent", "Get a store, 64 at once", concurrent),
        row(
            "get-blocking",
            "Get a store, blocking",
            Work::GetStoreBlocking,
        ),
        row("create-store", "Create a store", Work::CreateStores),
    ]
}

fn large_memories(count: usize) -> Vec<Row> {
    let scenario = |work, large_memories, calls| {
        let mut scenario = Scenario::repeat(work, calls);
        scenario.setup.large_memories = large_memories;
        scenario
    };
    vec![
        cpu_row(
            "memory-get",
            "Get a memory of 100 KB",
            scenario(Work::GetMemory, 1, count * 2),
        ),
        cpu_row(
            "memory-update",
            "Write a memory of 100 KB",
            scenario(Work::UpdateMemory, 1, count),
        ),
        cpu_row(
            "memory-list-full",
            "List memories of 100 KB",
            scenario(Work::ListFullMemories, count, 1),
        ),
    ]
}

/// Memory hardly varies between runs.
fn memory_use(count: usize) -> Vec<Row> {
    let row = |name, verb, count, consumer| {
        let title = format!("{verb} {} stores", with_commas(count));
        let subject = Subject::Client(Scenario::list_stores(count, Paging::Largest, consumer));
        GROUP
            .row(name, &title, subject, Metric::Memory)
            .with_runs(1)
    };
    vec![
        row("hold", "Hold", count, Consumer::Holds),
        row("stream", "Stream", count * 10, Consumer::Drops),
    ]
}
