//! Keeps others' text from acting on whatever shows podplan's output.

use std::io::{self, Write};

use anstream::adapter::strip_str;

/// GitHub's runner obeys this anywhere in a line. The escape means the same in JSON and in quoted YAML.
const OLD_COMMAND: (&str, &str) = ("##[", "##\\u005b");

/// Text in which no line is a workflow command, as one that starts with `::error::` is.
pub fn without_commands(text: &str) -> String {
    let mut inert = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        // Styles are stripped later if the stream takes none.
        let is_command = line.contains("::") && strip_str(line).to_string().trim_start().starts_with("::");
        inert += &if is_command { line.replacen("::", "\\::", 1) } else { line.to_owned() };
    }
    inert.replace(OLD_COMMAND.0, OLD_COMMAND.1)
}

/// Adds the escapes that JSON leaves optional. serde_json writes each run of a string's characters whole.
pub struct InertJson<W>(pub W);

impl<W: Write> Write for InertJson<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.iter().all(|byte| *byte < 0x7f && *byte != b'#') {
            return self.0.write(bytes);
        }
        for character in String::from_utf8_lossy(bytes).replace(OLD_COMMAND.0, OLD_COMMAND.1).chars() {
            if podplan::render::is_printable(character) {
                write!(self.0, "{character}")?;
            } else {
                write!(self.0, "\\u{:04x}", u32::from(character))?;
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
