use serde_json::Value;

use crate::api::decimal;

/// What unquoted text means to kubectl, which reads YAML 1.1; `None` if it is just text.
pub(super) fn resolve(text: &str) -> Option<Value> {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Some(Value::Null),
        "true" | "True" | "TRUE" | "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => {
            Some(true.into())
        }
        "false" | "False" | "FALSE" | "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => {
            Some(false.into())
        }
        _ if resembles_number(text) => number(text),
        _ => None,
    }
}

/// Whether text has only the characters of numbers and dates. A version such as `8.0.30` is neither.
pub(super) fn resembles_number(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_digit() || "+-.".contains(first))
        && text.bytes().all(|byte| byte.is_ascii_hexdigit() || b"+-._xXoO".contains(&byte))
        && text.matches('.').count() < 2
}

fn number(text: &str) -> Option<Value> {
    // After a leading point, kubectl takes an underscore only between digits.
    let is_digit = |character: char| character.is_ascii_digit();
    let joins_digits = |(at, _)| text[..at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit);
    if text.starts_with('.') && !text.match_indices('_').all(joins_digits) {
        return None;
    }
    let text = text.replace('_', "");
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(&text);
    let (digits, radix) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&unsigned[2..], 16),
        [b'0', b'o' | b'O', ..] => (&unsigned[2..], 8),
        [b'0', b'b' | b'B', ..] => (&unsigned[2..], 2),
        [b'0', _, ..] => (unsigned, 8),
        _ => (unsigned, 10),
    };
    // kubectl reads `0b-1` as -1.
    let has_fitting_sign = text.starts_with("0b") || !digits.starts_with(['+', '-']);
    if let Some(whole) = i64::from_str_radix(digits, radix).ok().filter(|_| has_fitting_sign) {
        return Some(if text.starts_with('-') { -whole } else { whole }.into());
    }
    decimal(&text).map(of_float)
}

/// kubectl sends 3.0 as 3.
pub(super) fn of_float(number: f64) -> Value {
    if number.fract() == 0.0 && number.abs() < 9e15 { (number as i64).into() } else { number.into() }
}
