//! JSON goes through the YAML parser, for its positions. This is where the two differ.

use serde::de::IgnoredAny;

/// In characters. YAML allows 1,024, and the parser holds back this much text to find a key's end.
pub(super) const LONGEST_KEY: usize = 1 << 20;
/// The last 256 code points, all private, stand in for the characters that YAML forbids.
const STAND_INS: u32 = 0x10_ff00;

/// Cuts JSON objects that follow each other without `---`, as `jq` prints them; else gives the whole.
pub(super) fn pieces(text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut rest = text;
    while rest.trim_start().starts_with('{') {
        let Some((piece, after)) = split_first(rest) else { break };
        if !after.trim_start().starts_with('{') {
            break;
        }
        pieces.push(piece);
        rest = after;
    }
    pieces.push(rest);
    pieces
}

/// Whether the first document is a JSON object or list.
pub(super) fn starts(text: &str) -> bool {
    let text = text.strip_prefix("---").unwrap_or(text).trim_start();
    text.starts_with(['{', '[']) && split_first(text).is_some()
}

fn split_first(text: &str) -> Option<(&str, &str)> {
    let mut stream = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    stream.next()?.ok()?;
    Some(text.split_at(stream.byte_offset()))
}

/// Swaps a character that only JSON allows for one that YAML does, so that no position moves.
pub(super) fn mask(character: char) -> char {
    match character {
        '\x7f'..='\u{9f}' | '\u{fffe}' | '\u{ffff}' => {
            char::from_u32(u32::from(character) | STAND_INS).unwrap_or(character)
        }
        _ => character,
    }
}

/// Undoes `mask`.
pub(super) fn unmask(character: char) -> char {
    match character {
        '\u{10ff7f}'..='\u{10ff9f}' => char::from(character as u8),
        '\u{10fffe}' => '\u{fffe}',
        '\u{10ffff}' => '\u{ffff}',
        _ => character,
    }
}
