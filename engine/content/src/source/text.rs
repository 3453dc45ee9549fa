//! A source file's bytes as text.

use std::fs;
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8};

use crate::{Diagnostic, limits};

/// A decoded source file. A byte order mark stays at the start of the text, so that Save keeps it.
#[derive(Clone, Debug)]
pub struct SourceText {
    file: PathBuf,
    text: String,
}

/// Reads a file in UTF-8, or in UTF-16 with a byte order mark.
pub fn read_text(file: &Path) -> Result<SourceText, Diagnostic> {
    SourceText::from_bytes(file, read_bytes(file)?)
}

pub(crate) fn read_bytes(file: &Path) -> Result<Vec<u8>, Diagnostic> {
    let unreadable = |cause| Diagnostic::error(file, format!("cannot be read: {cause}"));
    check_size(file, fs::metadata(file).map_err(unreadable)?.len())?;
    fs::read(file).map_err(unreadable)
}

impl SourceText {
    /// Text that problems will blame on `file`.
    pub fn new(file: impl Into<PathBuf>, text: impl Into<String>) -> Self {
        Self {
            file: file.into(),
            text: text.into(),
        }
    }

    /// Decodes the bytes of `file`.
    pub fn from_bytes(
        file: impl Into<PathBuf>,
        bytes: impl Into<Vec<u8>>,
    ) -> Result<Self, Diagnostic> {
        let (file, bytes) = (file.into(), bytes.into());
        check_size(&file, bytes.len() as u64)?;
        let text = match Encoding::for_bom(&bytes) {
            Some((encoding, _)) if encoding != UTF_8 => {
                let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes);
                text.ok_or_else(|| Diagnostic::error(&file, "is not valid UTF-16"))?
                    .into_owned()
            }
            _ => String::from_utf8(bytes).map_err(|error| {
                let sound = &error.as_bytes()[..error.utf8_error().valid_up_to()];
                let line = sound.split(|&byte| byte == b'\n').count() as u32;
                Diagnostic::error(&file, "is not UTF-8: save it in that encoding").at_line(line)
            })?,
        };
        Ok(Self { file, text })
    }

    /// The file that it came from.
    pub fn file(&self) -> &Path {
        &self.file
    }

    /// The text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text, without a copy.
    pub fn into_text(self) -> String {
        self.text
    }
}

fn check_size(file: &Path, length: u64) -> Result<(), Diagnostic> {
    if length <= limits::SOURCE_BYTES {
        return Ok(());
    }
    let limit = limits::SOURCE_BYTES >> 20;
    Err(Diagnostic::error(
        file,
        format!("is larger than the limit of {limit} MiB for a source file"),
    ))
}
