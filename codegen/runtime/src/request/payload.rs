//! The content of a request body, which is in memory or is read from files as it is sent.

use bytes::Bytes;

use crate::runtime::error::Error;
#[cfg(feature = "upload")]
use crate::runtime::request::segments::{self, Segment};

/// The size of one read from a file, and of one write to a connection.
///
/// For `transport::request_body`, it is below hyper's buffer limit of 408 KiB. It is odd, since an
/// HTTP/2 stream whose window ends exactly between two chunks waits without polling the body.
pub(crate) const CHUNK_BYTES: usize = (256 << 10) - 1;

/// A body, or one file in it. Each attempt reads it from the start.
#[derive(Clone)]
pub enum Payload {
    /// One buffer.
    Memory(Bytes),
    /// Buffers and files, which are sent in order without being copied.
    #[cfg(feature = "upload")]
    Segments(Vec<Segment>),
}

impl Payload {
    /// With `prefers_one_buffer`, segments that are all in memory are joined, so that a layer can
    /// read or clone the body.
    pub(crate) fn into_body(
        self,
        #[cfg_attr(
            not(feature = "upload"),
            expect(unused_variables, reason = "there are no segments")
        )]
        prefers_one_buffer: bool,
    ) -> Result<reqwest::Body, Error> {
        match self {
            Self::Memory(bytes) => Ok(bytes.into()),
            #[cfg(feature = "upload")]
            Self::Segments(segments) => segments::open_body(segments, prefers_one_buffer),
        }
    }
}
