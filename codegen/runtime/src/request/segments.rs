//! A request body that is read from buffers and files.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::{Duration, SystemTime};
use std::{fs, thread};

use bytes::Bytes;
use http_body::{Frame, SizeHint};
use tokio::task::{JoinHandle, spawn_blocking};

use crate::runtime::error::{Error, ErrorKind};
use crate::runtime::request::payload::CHUNK_BYTES;

/// The longest tick of the clock from which kernels take modification times.
const MODIFICATION_TICK: Duration = Duration::from_millis(16);

/// A part of a body.
#[derive(Clone)]
pub enum Segment {
    /// A buffer.
    Memory(Bytes),
    /// A file on disk.
    File {
        /// The absolute path.
        path: PathBuf,
        /// The size that the file must still have.
        size: u64,
    },
}

impl Segment {
    pub(crate) fn size(&self) -> u64 {
        match self {
            Self::Memory(bytes) => bytes.len() as u64,
            Self::File { size, .. } => *size,
        }
    }
}

pub(crate) fn open_body(
    segments: Vec<Segment>,
    prefers_one_buffer: bool,
) -> Result<reqwest::Body, Error> {
    let mut buffers = Vec::new();
    for segment in &segments {
        match segment {
            Segment::Memory(bytes) => buffers.push(bytes.clone()),
            Segment::File { path, size } => {
                let checked = fs::metadata(path).and_then(|it| check_size(&it, *size));
                checked.map_err(|cause| upload_error(path, cause).into_unsent())?;
            }
        }
    }
    match buffers.as_slice() {
        _ if buffers.len() < segments.len() => {}
        [only] => return Ok(only.clone().into()),
        _ if prefers_one_buffer => return Ok(buffers.concat().into()),
        _ => {}
    }
    Ok(reqwest::Body::wrap(SegmentBody {
        remaining: segments.iter().map(Segment::size).sum(),
        segments: segments.into(),
        reading: None,
    }))
}

fn check_size(metadata: &fs::Metadata, expected: u64) -> io::Result<()> {
    let size = metadata.len();
    if size == expected {
        return Ok(());
    }
    let message = format!("its size has changed from {expected} to {size} bytes");
    Err(io::Error::other(message))
}

fn upload_error(path: &Path, cause: io::Error) -> Error {
    let message = format!("{} could not be sent: {cause}", path.display());
    Error::new(ErrorKind::Upload, message)
        .with_help("open it again once nothing writes to it")
        .with_source(cause)
}

/// Reads one file in chunks. Its methods block.
struct FileReader {
    file: io::Take<fs::File>,
    size: u64,
    modified_at: Option<SystemTime>,
}

impl FileReader {
    fn open(path: &Path, size: u64) -> io::Result<Self> {
        let file = fs::File::open(path)?;
        let modified_at = file.metadata()?.modified().ok();
        // A write in the same tick as the previous one would leave the time unchanged.
        if size > CHUNK_BYTES as u64
            && let Some(age) = modified_at.and_then(|time| time.elapsed().ok())
        {
            thread::sleep(MODIFICATION_TICK.saturating_sub(age));
        }
        Ok(Self {
            file: file.take(size),
            size,
            modified_at,
        })
    }

    /// Fails in place of the last chunk if the file has changed, so the server never gets a complete body.
    fn read_chunk(&mut self) -> io::Result<Bytes> {
        let expected = self.file.limit().min(CHUNK_BYTES as u64);
        let mut chunk = Vec::with_capacity(expected as usize);
        let actual = self.file.by_ref().take(expected).read_to_end(&mut chunk)? as u64;
        if actual == expected && !self.is_finished() {
            return Ok(chunk.into());
        }
        let metadata = self.file.get_ref().metadata()?;
        check_size(&metadata, self.size)?;
        if metadata.modified().ok() != self.modified_at {
            return Err(io::Error::other("it was modified during the upload"));
        }
        if actual < expected {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        Ok(chunk.into())
    }

    fn is_finished(&self) -> bool {
        self.file.limit() == 0
    }
}

/// The result of one read on a blocking thread.
type ReadTask = JoinHandle<io::Result<(FileReader, Bytes)>>;

fn spawn_read(open: impl FnOnce() -> io::Result<FileReader> + Send + 'static) -> ReadTask {
    spawn_blocking(move || {
        let mut reader = open()?;
        let chunk = reader.read_chunk()?;
        Ok((reader, chunk))
    })
}

struct SegmentBody {
    /// A file stays at the front until its last chunk has been read.
    segments: VecDeque<Segment>,
    reading: Option<Reading>,
    remaining: u64,
}

/// The state of the file at the front.
enum Reading {
    Idle(FileReader),
    Busy(ReadTask),
}

impl SegmentBody {
    fn poll_chunk(&mut self, context: &mut Context<'_>) -> Poll<Option<Result<Bytes, Error>>> {
        let (path, size) = match self.segments.front_mut() {
            None => return Poll::Ready(None),
            Some(Segment::Memory(bytes)) => {
                let chunk = std::mem::take(bytes);
                self.segments.pop_front();
                return Poll::Ready(Some(Ok(chunk)));
            }
            Some(Segment::File { path, size }) => (&*path, *size),
        };
        let mut task = match self.reading.take() {
            Some(Reading::Busy(task)) => task,
            Some(Reading::Idle(reader)) => spawn_read(|| Ok(reader)),
            None => {
                let path = path.clone();
                spawn_read(move || FileReader::open(&path, size))
            }
        };
        let Poll::Ready(result) = Pin::new(&mut task).poll(context) else {
            self.reading = Some(Reading::Busy(task));
            return Poll::Pending;
        };
        let result = result.map_err(io::Error::other).flatten();
        let (reader, chunk) = result.map_err(|cause| upload_error(path, cause))?;
        if reader.is_finished() {
            self.segments.pop_front();
        } else {
            self.reading = Some(Reading::Idle(reader));
        }
        Poll::Ready(Some(Ok(chunk)))
    }
}

impl http_body::Body for SegmentBody {
    type Data = Bytes;
    type Error = Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Error>>> {
        let Some(chunk) = ready!(self.poll_chunk(context)?) else {
            return Poll::Ready(None);
        };
        self.remaining -= chunk.len() as u64;
        Poll::Ready(Some(Ok(Frame::data(chunk))))
    }

    fn size_hint(&self) -> SizeHint {
        SizeHint::with_exact(self.remaining)
    }
}
