//! Files to upload.

use std::io::{self, Read};
use std::path::{self, Path};
use std::{fmt, fs};

use bytes::Bytes;

use crate::runtime::api::Parameter;
use crate::runtime::request::Params;
use crate::runtime::request::params::Attachment;
use crate::runtime::request::payload::Payload;
use crate::runtime::request::segments::Segment;

/// Larger content is sent from its own buffer, and is not copied into a multipart body.
const MAX_COPIED_BYTES: usize = 64 << 10;

/// A file to upload.
#[derive(Clone)]
pub struct File {
    name: String,
    payload: Payload,
    content_type: Option<String>,
}

impl File {
    /// A file in memory, with the name to send to the server.
    pub fn new(name: impl Into<String>, content: impl Into<Vec<u8>>) -> Self {
        let content = Bytes::from(content.into());
        let payload = if content.len() <= MAX_COPIED_BYTES {
            Payload::Memory(content)
        } else {
            Payload::Segments(vec![Segment::Memory(content)])
        };
        Self {
            name: name.into(),
            payload,
            content_type: None,
        }
    }

    /// A file on disk, which is read as it is sent, and again for a retry.
    ///
    /// The call fails if the file's size changes after this, or if it is modified during the upload.
    /// `timeout` limits the time without progress, and not the whole upload.
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path::absolute(path)?;
        // This precedes opening, since opening a pipe waits for a writer.
        if !fs::metadata(&path)?.is_file() {
            let message = format!("{} is not a regular file", path.display());
            return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
        }
        let mut file = fs::File::open(&path)?;
        let size = file.metadata()?.len();
        // Virtual files, such as those under /proc, report a size of 0.
        if size == 0 && file.read(&mut [0])? > 0 {
            let message = format!(
                "the size of {} is not known, so read it and use `File::new`",
                path.display()
            );
            return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
        }
        Ok(Self {
            name: path.file_name().unwrap_or_default().display().to_string(),
            payload: Payload::Segments(vec![Segment::File { path, size }]),
            content_type: None,
        })
    }

    /// Sets the file name to send to the server.
    #[must_use]
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.name = name.into();
        self
    }

    /// Sets the media type. The default is the spec's, or else `application/octet-stream`.
    #[must_use]
    pub fn content_type(mut self, media_type: impl Into<String>) -> Self {
        self.content_type = Some(media_type.into());
        self
    }
}

impl fmt::Debug for File {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = match &self.payload {
            Payload::Memory(bytes) => bytes.len() as u64,
            Payload::Segments(segments) => segments.iter().map(Segment::size).sum(),
        };
        f.debug_struct("File")
            .field("name", &self.name)
            .field("bytes", &size)
            .finish_non_exhaustive()
    }
}

/// A binary request body. It converts from a [`File`], or from anything that converts to `Vec<u8>`.
#[derive(Clone, Debug)]
pub struct Upload(File);

impl From<File> for Upload {
    fn from(file: File) -> Self {
        Self(file)
    }
}

impl<T: Into<Vec<u8>>> From<T> for Upload {
    fn from(content: T) -> Self {
        Self(File::new("", content))
    }
}

impl Params {
    /// Sets a binary body.
    pub fn set_bytes(&mut self, parameter: Parameter, body: Upload) {
        self.set_file(parameter, body.0);
    }

    /// Sets a field that is one file.
    pub fn set_file(&mut self, parameter: Parameter, file: File) {
        self.set_files(parameter, vec![file]);
    }

    /// Sets a field that is an array of files.
    pub fn set_files(&mut self, parameter: Parameter, files: Vec<File>) {
        self.attachments
            .retain(|attachment| attachment.name != parameter.name);
        for file in files {
            self.attachments.push(Attachment {
                name: parameter.name,
                payload: file.payload,
                file_name: file.name,
                content_type: file.content_type,
            });
        }
    }
}
