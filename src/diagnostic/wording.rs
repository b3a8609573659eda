//! Small pieces of English that messages share.

const LISTED_NAMES: usize = 8;
const LONGEST_QUOTE: usize = 120;
/// Bounds the search for a near name, which is otherwise quadratic in hostile input.
const COMPARED_NAMES: usize = 2_000;

/// Users' text in backticks, shortened and with control characters escaped.
pub fn quoted(text: &str) -> String {
    let mut quote = String::with_capacity(text.len().min(LONGEST_QUOTE) + 2);
    quote.push('`');
    if text.len() <= LONGEST_QUOTE && text.bytes().all(|byte| byte.is_ascii_graphic()) {
        quote.extend([text, "`"]);
        return quote;
    }
    for (index, character) in text.chars().enumerate() {
        if index == LONGEST_QUOTE {
            quote.push('…');
            break;
        }
        if character.is_control() {
            quote.extend(character.escape_default());
        } else {
            quote.push(character);
        }
    }
    quote.push('`');
    quote
}

/// `1 pod`, `2 pods`.
pub fn counted(count: i64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `a, b and c`, from the first few of `total` items.
pub fn joined(items: impl IntoIterator<Item = String>, total: usize) -> String {
    let mut items = items.into_iter().take(LISTED_NAMES).peekable();
    let Some(mut text) = items.next() else {
        return if total == 0 { "none".into() } else { format!("{total} more") };
    };
    let mut shown = 1;
    while let Some(item) = items.next() {
        shown += 1;
        text.reserve(item.len() + 5);
        text.extend([if items.peek().is_some() || shown < total { ", " } else { " and " }, &item]);
    }
    if total > shown {
        text += &format!(" and {} more", total - shown);
    }
    text
}

/// The first few names, quoted and joined.
pub fn listed<S: AsRef<str>>(names: &[S]) -> String {
    joined(names.iter().map(|name| quoted(name.as_ref())), names.len())
}

/// The candidate that `name` is most likely a slip for.
pub fn nearest<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    if name.len() > LONGEST_QUOTE {
        return None;
    }
    let name = name.trim().to_ascii_lowercase();
    let scored = candidates.into_iter().take(COMPARED_NAMES).filter_map(|candidate| {
        let other = candidate.as_ref().to_ascii_lowercase();
        let distance = (other.len() <= LONGEST_QUOTE).then(|| strsim::osa_distance(&name, &other))?;
        let is_part = |whole: &str, part: &str| {
            !part.is_empty()
                && (whole.strip_suffix(part).is_some_and(|rest| rest.ends_with('-'))
                    || (part.len() >= 4 && whole.starts_with(part)))
        };
        let is_near = distance <= name.len().max(other.len()).div_ceil(3);
        let is_partial = is_part(&other, &name) || is_part(&name, &other);
        (is_near || is_partial).then_some((
            if is_partial { distance.min(2) } else { distance },
            distance,
            candidate,
        ))
    });
    scored.min_by_key(|(rank, distance, _)| (*rank, *distance)).map(|(_, _, candidate)| candidate)
}

/// ``Did you mean `x`? `` to open a help line with, or nothing.
pub fn did_you_mean<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) -> String {
    nearest(name, candidates)
        .map_or_else(String::new, |near| format!("Did you mean {}? ", quoted(near.as_ref())))
}
