//! A download as a blocking reader.

use std::io::{self, BufRead, Read};

use bytes::{Buf, Bytes};

use crate::runtime::error::ErrorBoxing;
use crate::runtime::executor::blocking::block_on_next;
use crate::runtime::stream::download::Download;

/// A [`Download`] as `std::io::Read`.
pub struct DownloadReader {
    download: Option<Download>,
    chunk: Bytes,
    /// Makes later reads fail too, since `Ok(0)` would mean that the body is complete.
    has_failed: bool,
    error_boxing: ErrorBoxing,
}

impl DownloadReader {
    /// Wraps `download`.
    pub fn new(download: Download) -> Self {
        Self {
            error_boxing: download.0.call.client.0.error_boxing,
            download: Some(download),
            chunk: Bytes::new(),
            has_failed: false,
        }
    }
}

impl BufRead for DownloadReader {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.has_failed {
            return Err(io::Error::other("the download has already failed"));
        }
        if self.chunk.is_empty()
            && let Some(chunk) = block_on_next(&mut self.download)
        {
            self.has_failed = chunk.is_err();
            let chunk = chunk.map_err(self.error_boxing.to_boxed);
            self.chunk = chunk.map_err(io::Error::other)?;
        }
        Ok(&self.chunk)
    }

    fn consume(&mut self, count: usize) {
        self.chunk.advance(count.min(self.chunk.len()));
    }
}

impl Read for DownloadReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.chunk.advance(count);
        Ok(count)
    }
}
