use std::convert::Infallible;
use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use futures_util::{FutureExt, stream};
use http_body_util::{BodyExt, StreamBody};

use super::*;

fn compress(data: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(data).unwrap();
    encoder.finish().unwrap()
}

fn build_response(status: u16, coding: &str, body: &[u8], chunk_size: usize) -> Response<Body> {
    let frames = body.chunks(chunk_size).map(Bytes::copy_from_slice);
    let frames = Vec::from_iter(frames.map(|chunk| Ok::<_, Infallible>(Frame::data(chunk))));
    let response = Response::builder().status(status);
    let response = response
        .header(CONTENT_ENCODING, coding)
        .header(CONTENT_LENGTH, body.len());
    response
        .body(Body::wrap(StreamBody::new(stream::iter(frames))))
        .unwrap()
}

fn decode(coding: &str, body: &[u8], chunk_size: usize) -> Option<Vec<u8>> {
    let response = decode_response(build_response(200, coding, body, chunk_size), false);
    let collected = response.into_body().collect().now_or_never().unwrap();
    Some(collected.ok()?.to_bytes().into())
}

#[test]
fn decodes_any_members_in_any_chunks_and_rejects_a_truncated_one() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let (mut expected, mut compressed, mut last_size) = (Vec::new(), Vec::new(), 0);
        for _ in 0..random.usize(1..5) {
            let word = Vec::from_iter((0..random.usize(..30)).map(|_| random.u8(..)));
            let data = word.repeat(random.usize(..400));
            let member = compress(&data);
            last_size = member.len();
            expected.extend(data);
            compressed.extend(member);
        }
        let chunk_size = random.usize(1..300);
        assert_eq!(decode("gzip", &compressed, chunk_size), Some(expected));
        let truncated = &compressed[..compressed.len() - random.usize(1..last_size)];
        assert_eq!(decode("gzip", truncated, chunk_size), None);
    }
}

#[test]
fn accepts_padding_and_an_empty_body_but_no_other_trailer() {
    let member = compress(b"data");
    for padding in [&[0; 9][..], b"\r\n"] {
        let body = [&member[..], padding].concat();
        assert_eq!(decode("gzip", &body, 4).unwrap(), b"data");
    }
    assert_eq!(decode("gzip", b"", 4).unwrap(), b"");
    assert_eq!(
        decode("gzip", &[&member[..], b"trailing bytes"].concat(), 4),
        None
    );
}

#[test]
fn rejects_a_wrong_checksum() {
    let mut member = compress(b"data");
    let checksum_index = member.len() - 8;
    member[checksum_index] ^= 1;
    assert_eq!(decode("gzip", &member, 100), None);
}

#[test]
fn reads_the_header_as_a_list() {
    let once = compress(b"data");
    assert_eq!(decode("X-GZip", &once, 9).unwrap(), b"data");
    assert_eq!(decode("identity, gzip", &once, 9).unwrap(), b"data");
    assert_eq!(decode("gzip,gzip", &compress(&once), 9).unwrap(), b"data");
    assert_eq!(decode("br, gzip", &once, 9).unwrap(), once);
}

#[test]
fn keeps_a_successful_download_and_a_range_as_served() {
    for (status, is_download, is_kept) in [
        (200, true, true),
        (206, false, true),
        (404, true, false),
        (200, false, false),
    ] {
        let response = decode_response(build_response(status, "gzip", b"x", 1), is_download);
        for name in [CONTENT_ENCODING, CONTENT_LENGTH] {
            assert_eq!(response.headers().contains_key(name), is_kept, "{status}");
        }
    }
}

#[test]
fn requests_identity_for_a_download_or_a_range() {
    for (header, is_download, expected) in [
        ("accept", false, "gzip"),
        ("accept", true, "identity"),
        ("range", false, "identity"),
        ("accept-encoding", true, "br"),
    ] {
        let mut headers = HeaderMap::new();
        headers.insert(header, HeaderValue::from_static("br"));
        set_accept_encoding(&mut headers, is_download);
        assert_eq!(headers[ACCEPT_ENCODING], expected);
    }
}
