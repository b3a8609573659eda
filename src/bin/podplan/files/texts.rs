//! The texts of one input. None is parsed until all are known to be within the limit.

use std::io::{self, Read};

use podplan::diagnostic::Source;
use podplan::diagnostic::wording::quoted;
use podplan::input::{MAX_LEAN_BYTES, past_limit};
use podplan::{Code, Diagnostic, File, Input};

use crate::progress::Progress;

const MOST_BYTES: u64 = MAX_LEAN_BYTES as u64;

#[derive(Default)]
pub struct Texts {
    /// In order, each text or what stood in its way.
    parts: Vec<Result<File, Diagnostic>>,
    bytes: u64,
    /// The size and name of the largest, which is the one to blame for too many bytes.
    largest: (u64, String),
}

impl Texts {
    /// Whether the limit is passed, after which nothing more is read.
    pub fn is_full(&self) -> bool {
        self.bytes > MOST_BYTES
    }

    pub fn add_diagnostic(&mut self, diagnostic: Diagnostic) {
        self.parts.push(Err(diagnostic));
    }

    /// `size` is what the file system knows in advance, which for a pipe is 0.
    pub fn add(&mut self, name: &str, stream: impl Read, size: u64) -> io::Result<()> {
        let mut bytes = Vec::new();
        if self.bytes.saturating_add(size) <= MOST_BYTES {
            bytes.reserve_exact(size as usize);
            stream.take(MOST_BYTES - self.bytes + 1).read_to_end(&mut bytes)?;
            bytes.shrink_to_fit();
        }
        let size = size.max(bytes.len() as u64);
        self.bytes = self.bytes.saturating_add(size);
        if size > self.largest.0 {
            self.largest = (size, name.to_owned());
        }
        if !self.is_full() {
            self.parts.push(decode(name, bytes).map_err(|fault| *fault));
        }
        Ok(())
    }

    pub fn parse(self) -> Input {
        let (mut input, progress) = (Input::default(), Progress::new());
        if self.is_full() {
            input.add_diagnostic(past_limit(&self.largest.1, MAX_LEAN_BYTES));
            return input;
        }
        progress.expect(self.bytes as usize);
        let mut done = 0;
        for part in self.parts {
            match part {
                Ok(file) => {
                    let (name, size) = (file.name.clone(), file.text.len());
                    input.add_lean_file(file, &|read| progress.reach(done + read, &name));
                    done += size;
                }
                Err(diagnostic) => input.add_diagnostic(diagnostic),
            }
        }
        input
    }
}

/// Text in UTF-8 is taken over where it lies, which halves the memory that a large file takes.
fn decode(name: &str, bytes: Vec<u8>) -> Result<File, Box<Diagnostic>> {
    let text = String::from_utf8(bytes).or_else(|other| match encoding_rs::UTF_8.decode(other.as_bytes()) {
        (text, encoding, true) => Err(Box::new(not_text(name, &text, encoding.name()))),
        (text, ..) => Ok(text.into_owned()),
    });
    Ok(File::new(name, text?))
}

/// Points at the first character that the decoder had to replace.
fn not_text(name: &str, text: &str, encoding: &str) -> Diagnostic {
    let before = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
    let line = before.split('\n').count() as u32;
    let column = before.rsplit('\n').next().unwrap_or_default().encode_utf16().count() as u32 + 1;
    let message = format!("{} is not valid {encoding}", quoted(name));
    let help = "Save it as UTF-8, or as UTF-16 with a byte-order mark.";
    let mut diagnostic = Diagnostic::new(Code::UNREADABLE_INPUT, message, help);
    diagnostic.source =
        Some(Source { file: name.to_owned(), line, column, end_line: line, end_column: column + 1 });
    diagnostic
}
