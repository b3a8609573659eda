//! JSON goes through the YAML parser, for its positions. This is where the two differ.

use std::borrow::Cow;

use serde::de::IgnoredAny;

/// In characters. YAML allows 1,024, and the parser holds back this much text to find a key's end.
pub(super) const LONGEST_KEY: usize = 1 << 16;
/// The characters that `\uXXXX` takes beyond the one that it stands for.
pub(super) const ESCAPE_GROWTH: usize = 5;

/// Splits off a first document that is JSON. The next may follow without `---`, as `jq` prints them.
pub(super) fn split_first(text: &str) -> Option<(&str, &str)> {
    let start = text.trim_start();
    let json = start.strip_prefix("---").unwrap_or(start).trim_start();
    if !json.starts_with(['{', '[']) {
        return None;
    }
    let (first, rest) = text.split_at(text.len() - json.len() + first_value(json)?.len());
    let next = rest.trim_start();
    let is_at_line_start = rest[..rest.len() - next.len()].ends_with('\n');
    let is_separated = is_at_line_start && next.starts_with("---");
    (next.is_empty() || next.starts_with('{') || is_separated).then_some((first, rest))
}

/// The text up to the end of the JSON value that it starts with.
pub(super) fn first_value(text: &str) -> Option<&str> {
    let mut stream = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    stream.next()?.ok()?;
    Some(&text[..stream.byte_offset()])
}

/// JSON with escapes for the characters that YAML forbids, and the character index of each escape.
pub(super) fn as_yaml(json: &str) -> (Cow<'_, str>, Vec<usize>) {
    let is_forbidden = |character| matches!(character, '\x7f'..='\u{9f}' | '\u{fffe}' | '\u{ffff}');
    if !json.contains(is_forbidden) {
        return (json.into(), Vec::new());
    }
    let (mut yaml, mut escapes) = (String::new(), Vec::new());
    for (index, character) in json.chars().enumerate() {
        if is_forbidden(character) {
            escapes.push(index + escapes.len() * ESCAPE_GROWTH);
            yaml += &format!("\\u{:04x}", u32::from(character));
        } else {
            yaml.push(character);
        }
    }
    (yaml.into(), escapes)
}
