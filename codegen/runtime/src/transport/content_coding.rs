//! Negotiates and decodes the content coding of every response.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use bytes::{Buf, Bytes};
use flate2::{Decompress, FlushDecompress, Status};
use http::header::{ACCEPT_ENCODING, CONTENT_ENCODING, CONTENT_LENGTH, RANGE};
use http::{HeaderMap, HeaderValue, Response, StatusCode};
use http_body::Frame;
use reqwest::Body;
use tower::BoxError;

/// The bounds on one decompressed chunk. The upper one lets size limits stop a decompression bomb.
const MIN_CHUNK_BYTES: usize = 1 << 10;
const MAX_CHUNK_BYTES: usize = 256 << 10;

/// Each coding needs its own decompressor, and a header can list thousands.
const MAX_NESTED_CODINGS: usize = 4;

/// Sets `accept-encoding`, unless the caller has.
///
/// A download must keep its length and bytes. A range of a compressed body cannot be decompressed.
pub(crate) fn set_accept_encoding(headers: &mut HeaderMap, is_download: bool) {
    let coding = if is_download || headers.contains_key(RANGE) {
        "identity"
    } else {
        "gzip"
    };
    let entry = headers.entry(ACCEPT_ENCODING);
    entry.or_insert(HeaderValue::from_static(coding));
}

/// Decompresses a gzip body, and removes the headers that describe the compressed one.
///
/// A successful download, a range and any other coding keep their bytes and headers.
pub(crate) fn decode_response(mut response: Response<Body>, is_download: bool) -> Response<Body> {
    let status = response.status();
    let gzip_count = count_gzip_codings(response.headers());
    if gzip_count == 0
        || status == StatusCode::PARTIAL_CONTENT
        || (is_download && status.is_success())
    {
        return response;
    }
    response.headers_mut().remove(CONTENT_ENCODING);
    response.headers_mut().remove(CONTENT_LENGTH);
    response.map(|body| (0..gzip_count).fold(body, |body, _| Body::wrap(GzipBody::new(body))))
}

/// Returns how often the body was compressed with gzip, or 0 if it also has another coding.
fn count_gzip_codings(headers: &HeaderMap) -> usize {
    let values = headers.get_all(CONTENT_ENCODING).iter();
    let mut count = 0;
    for coding in values.flat_map(|value| value.as_bytes().split(|byte| *byte == b',')) {
        match coding.trim_ascii().to_ascii_lowercase().as_slice() {
            b"" | b"identity" => {}
            b"gzip" | b"x-gzip" if count < MAX_NESTED_CODINGS => count += 1,
            _ => return 0,
        }
    }
    count
}

/// Decompresses a series of gzip members, as RFC 1952 defines a file.
struct GzipBody {
    compressed: Body,
    input: Bytes,
    /// `None` between members.
    member: Option<Decompress>,
    /// Whether the previous chunk was full, so that `member` may have more output without input.
    may_have_output: bool,
}

impl GzipBody {
    fn new(compressed: Body) -> Self {
        Self {
            compressed,
            input: Bytes::new(),
            member: None,
            may_have_output: false,
        }
    }

    fn decompress_chunk(&mut self) -> io::Result<Vec<u8>> {
        // Block devices pad a file with zeros, and some servers end a body with a newline.
        let is_padding = |byte: &u8| *byte == 0 || byte.is_ascii_whitespace();
        if self.member.is_none() && self.input.iter().all(is_padding) {
            self.input.clear();
            return Ok(Vec::new());
        }
        let member = self.member.get_or_insert_with(|| Decompress::new_gzip(15));
        let capacity = (self.input.len() * 12).clamp(MIN_CHUNK_BYTES, MAX_CHUNK_BYTES);
        let mut output = Vec::with_capacity(capacity);
        let consumed_before = member.total_in();
        let status = member.decompress_vec(&self.input, &mut output, FlushDecompress::None)?;
        self.input
            .advance((member.total_in() - consumed_before) as usize);
        if status == Status::StreamEnd {
            self.member = None;
        }
        self.may_have_output = self.member.is_some() && output.len() == output.capacity();
        Ok(output)
    }
}

impl http_body::Body for GzipBody {
    type Data = Bytes;
    type Error = BoxError;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, BoxError>>> {
        loop {
            if !self.input.is_empty() || self.may_have_output {
                // Decompression does no I/O, so it would otherwise never yield to the timeout.
                let budget = ready!(tokio::task::coop::poll_proceed(context));
                budget.made_progress();
                let chunk = self.decompress_chunk()?;
                if chunk.is_empty() {
                    continue;
                }
                return Poll::Ready(Some(Ok(Frame::data(chunk.into()))));
            }
            match ready!(Pin::new(&mut self.compressed).poll_frame(context)?) {
                Some(frame) => self.input = frame.into_data().unwrap_or_default(),
                None if self.member.is_none() => return Poll::Ready(None),
                None => return Poll::Ready(Some(Err("the gzip data is truncated".into()))),
            }
        }
    }
}

#[cfg(test)]
mod tests;
