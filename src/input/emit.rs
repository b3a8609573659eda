use serde_json::Value;

use super::scalar;

/// YAML finds the end of a key only within 1,024 characters, unless `?` announces it.
const LONGEST_PLAIN_KEY: usize = 1000;

/// A value as block-style YAML that reads back as the same value, here and in kubectl.
pub fn to_yaml(value: &Value) -> String {
    let mut text = String::new();
    write_value(&mut text, value, 0);
    text
}

/// One line of comment, which nothing in `text` can end.
pub fn to_yaml_comment(text: &str) -> String {
    let mut comment = String::from("# ");
    text.chars().for_each(|character| write_character(&mut comment, character));
    comment + "\n"
}

/// Writes a value whose first line is already indented.
fn write_value(text: &mut String, value: &Value, indent: usize) {
    let start_line =
        |text: &mut String, index: usize| text.push_str(&" ".repeat(if index == 0 { 0 } else { indent }));
    match value {
        Value::Object(fields) if !fields.is_empty() => {
            for (index, (key, value)) in fields.iter().enumerate() {
                start_line(text, index);
                let start = text.len();
                write_text(text, key);
                if text.len() - start > LONGEST_PLAIN_KEY {
                    text.insert_str(start, "? ");
                    text.push('\n');
                    start_line(text, 1);
                }
                if value.as_object().is_some_and(|fields| !fields.is_empty())
                    || value.as_array().is_some_and(|items| !items.is_empty())
                {
                    text.push_str(":\n");
                    text.push_str(&" ".repeat(indent + 2));
                } else {
                    text.push_str(": ");
                }
                write_value(text, value, indent + 2);
            }
        }
        Value::Array(items) if !items.is_empty() => {
            for (index, item) in items.iter().enumerate() {
                start_line(text, index);
                text.push_str("- ");
                write_value(text, item, indent + 2);
            }
        }
        Value::String(string) => {
            write_text(text, string);
            text.push('\n');
        }
        other => {
            text.push_str(&other.to_string());
            text.push('\n');
        }
    }
}

fn write_text(text: &mut String, string: &str) {
    let is_plain = string.starts_with(|first: char| first.is_ascii_alphanumeric() || first == '/')
        && string.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._/".contains(&byte))
        && scalar::resolve(string).is_none()
        // Readers differ on what is a number or a date, so all that resembles one is quoted.
        && !scalar::resembles_number(string);
    if is_plain {
        return text.push_str(string);
    }
    text.push('"');
    for character in string.chars() {
        match character {
            '"' | '\\' => text.extend(['\\', character]),
            _ => write_character(text, character),
        }
    }
    text.push('"');
}

fn write_character(text: &mut String, character: char) {
    // YAML 1.1 breaks lines at the two separators, and forbids the rest.
    let is_special = matches!(character, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}');
    match character {
        '\n' => text.push_str("\\n"),
        _ if is_special || character.is_control() => *text += &format!("\\u{:04x}", u32::from(character)),
        _ => text.push(character),
    }
}
