//! No server can make a call hold more than its limit in memory.

use std::io::Write;

use anthropic_memory_stores::{Client, Error, ErrorKind};
use flate2::Compression;
use flate2::write::GzEncoder;
use tests::resident;

use crate::support::{Delivery, Reply, Scripted, Subprocess, assert_mentions, builder_for};

const MIB: usize = 1 << 20;

/// An empty page, padded with spaces.
fn page_of_size(bytes: usize) -> Reply {
    Reply::new(200, "{}".to_owned() + &" ".repeat(bytes - 2))
}

/// The start of a gzip stream that inflates to a GiB of spaces.
fn gzip_bomb(status: u16) -> Reply {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    // After a flush the stream is on a byte boundary, so the second block can be repeated.
    let [first, next] = [(); 2].map(|()| {
        encoder
            .write_all(&vec![b' '; MIB])
            .and_then(|()| encoder.flush())
            .unwrap();
        std::mem::take(encoder.get_mut())
    });
    Reply::new(status, [first, next.repeat(1023)].concat()).header("content-encoding", "gzip")
}

async fn list_with_limit(server: &Scripted, bytes: usize) -> Result<(), Error> {
    let client = builder_for(&server.url())
        .max_response_bytes(bytes)
        .build()?;
    client.list_memory_stores().await.map(drop)
}

#[tokio::test]
async fn the_limit_is_settable_and_exact() {
    let server = Scripted::start([page_of_size(1000)]);
    list_with_limit(&server, 1000).await.unwrap();

    let error = list_with_limit(&server, 999).await.unwrap_err();
    assert_eq!(
        (error.kind(), server.request_count()),
        (ErrorKind::TooLarge, 2)
    );
    assert_mentions(error, &["999 bytes", "`max_response_bytes`"]);
}

#[tokio::test]
async fn a_body_with_no_length_and_no_end_is_cut_off() {
    let server = Scripted::start([page_of_size(4096).delivered(Delivery::Endless)]);
    assert_eq!(
        list_with_limit(&server, MIB).await.unwrap_err().kind(),
        ErrorKind::TooLarge
    );
}

#[tokio::test]
async fn an_oversized_failure_keeps_its_status() {
    let server = Scripted::start([gzip_bomb(403)]);
    assert_eq!(
        list_with_limit(&server, 1000)
            .await
            .unwrap_err()
            .status()
            .unwrap(),
        403
    );
}

#[test]
fn a_gzip_bomb_fails_at_32_mib_with_bounded_memory() {
    let program = Subprocess::of(|| {
        let error = Client::from_env()?
            .list_memory_stores()
            .blocking()
            .unwrap_err();
        let peak = resident::peak_mib();
        assert!(
            peak.is_none_or(|mib| mib < 160.0),
            "{peak:?} MiB were resident"
        );
        println!("{error:?}");
        Ok::<_, Error>(())
    });
    let server = Scripted::start([gzip_bomb(200)]);
    let printed = program.against(&server.url()).succeeds();
    assert_mentions(printed, &["TooLarge", &(32 * MIB).to_string()]);
    assert_eq!(server.request_count(), 1);
}

/// A page with `count` tiny objects in a field that the spec does not have, and then `data`.
fn page_of_objects(count: usize, data: &str) -> Reply {
    let objects = r#"{"a":0},"#.repeat(count);
    Reply::new(200, format!(r#"{{"new":[{objects}0],"data":{data}}}"#))
}

#[test]
fn tiny_values_are_refused_before_they_take_700_mb() {
    let program = Subprocess::of(|| {
        let listed = Client::from_env()?.list_memory_stores().blocking();
        let peak = resident::peak_mib();
        assert!(peak.is_none_or(|mib| mib < 660.0), "{peak:?} MiB");
        println!("{:?}", listed.err());
        Ok::<_, Error>(())
    });
    let server = Scripted::start([page_of_objects(4_000_000, "[]")]);
    let printed = program.against(&server.url()).succeeds();
    assert_mentions(printed, &["TooLarge", "480 MiB", "`max_response_bytes`"]);
}

#[test]
fn a_failed_decode_builds_nothing_twice() {
    let program = Subprocess::of(|| {
        let listed = Client::from_env()?.list_memory_stores().blocking();
        // The values take about 100 MiB.
        let peak = resident::peak_mib();
        assert!(peak.is_none_or(|mib| mib < 170.0), "{peak:?} MiB");
        println!("{:?}", listed.err());
        Ok::<_, Error>(())
    });
    let server = Scripted::start([page_of_objects(150_000, "[3.0]")]);
    let printed = program.against(&server.url()).succeeds();
    assert_mentions(printed, &["Decode", "at data[0]"]);
}

#[tokio::test]
async fn a_higher_limit_on_the_size_allows_more_values() {
    let data = format!("[{}]", crate::support::json::store("a"));
    let server = Scripted::start([page_of_objects(700_000, &data)]);
    let error = list_with_limit(&server, 32 * MIB).await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::TooLarge);
    list_with_limit(&server, 64 * MIB).await.unwrap();
}
