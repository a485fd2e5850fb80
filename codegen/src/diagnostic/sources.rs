//! The files of one run.
//!
//! As in rustc, they lie one after another in a single range of offsets. An offset therefore tells
//! the file too, and two places are the same exactly when their offsets are.

/// The text of a spec, of an overlay, or of a file that either refers to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceFile {
    /// What messages call it. Two files with one name are taken to be the same.
    pub name: String,
    /// YAML or JSON.
    pub text: String,
}

pub struct Source {
    pub name: String,
    pub text: String,
    /// The offset of its first byte.
    pub start: usize,
}

#[derive(Default)]
pub struct Sources {
    files: Vec<Source>,
    bytes: usize,
}

impl Sources {
    pub fn add(&mut self, file: SourceFile) -> &Source {
        let SourceFile { name, mut text } = file;
        let mark = text.len() - text.trim_start_matches('\u{feff}').len();
        text.drain(..mark);
        // One offset lies between two files, for a fault at the very end of the first.
        let start = self.bytes + self.files.len();
        self.bytes += text.len();
        self.files.push_mut(Source { name, text, start })
    }

    /// The size of all files together.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn files(&self) -> &[Source] {
        &self.files
    }

    pub fn containing(&self, offset: usize) -> &Source {
        &self.files[self.files.partition_point(|file| file.start <= offset) - 1]
    }
}
