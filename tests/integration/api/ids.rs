//! An id is always exactly one path segment.

use anthropic_memory_stores::ErrorKind;
use fastrand::Rng;
use percent_encoding::percent_decode_str;

use crate::support::{add_memory, start};

const TRICKY: [&str; 18] = [
    ".",
    "..",
    "/",
    "\\",
    "?",
    "#",
    "%",
    "%2e",
    "%2F",
    ";",
    " ",
    "\t",
    "\n",
    "\0",
    "{memory_id}",
    "é",
    "\u{ff0e}",
    "a",
];

fn arbitrary_id(random: &mut Rng) -> String {
    let pieces = (0..random.usize(..5)).map(|_| match random.u8(..4) {
        0 => random.char(..).to_string(),
        1 => random.char('\0'..='\x7f').to_string(),
        _ => TRICKY[random.usize(..TRICKY.len())].to_owned(),
    });
    pieces.collect()
}

/// Some servers cut a segment at `;` before they resolve dots.
fn addresses_something_else(id: &str) -> bool {
    matches!(id.split(';').next(), Some("" | "." | ".."))
}

#[tokio::test]
async fn any_string_is_refused_or_arrives_as_one_segment() {
    let (fake, client) = start();
    let mut random = Rng::with_seed(3);
    for _ in 0..1000 {
        let (store, memory) = (arbitrary_id(&mut random), arbitrary_id(&mut random));
        fake.clear_requests();
        let error = client.delete_memory(&store, &memory).await.unwrap_err();

        let sent = Vec::from_iter(fake.requests().into_iter().map(|request| request.target));
        if addresses_something_else(&store) || addresses_something_else(&memory) {
            assert_eq!(
                (error.kind(), sent),
                (ErrorKind::InvalidRequest, vec![]),
                "{error}"
            );
            continue;
        }
        let [target] = sent.as_slice() else {
            panic!("{store:?} {memory:?}: {error}")
        };
        let decode = |segment| percent_decode_str(segment).decode_utf8().unwrap();
        let segments = Vec::from_iter(target.split('/').map(decode));
        assert_eq!(
            segments,
            ["", "v1", "memory_stores", &store, "memories", &memory]
        );
        assert!(!target.contains(['?', '#', '\\']), "{target}");
    }
    assert!(
        (500..1000).contains(&fake.request_count()),
        "both outcomes must be common"
    );
}

#[tokio::test]
async fn deleting_a_memory_called_dot_dot_never_reaches_its_store() {
    let (fake, client) = start();
    let (store, _) = add_memory(&fake, "text");
    for id in ["", ".", ".."] {
        let error = client.delete_memory(&store, id).await.unwrap_err();
        assert!(
            error.to_string().contains("memory_id must not be"),
            "{error}"
        );
    }
    assert_eq!((fake.request_count(), fake.stores().len()), (0, 1));
}
