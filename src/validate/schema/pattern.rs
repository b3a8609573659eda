//! The forms that text fields must have.

#[derive(Clone, Copy)]
pub(super) enum Pattern {
    Any,
    /// Lower-case letters, digits, dots and dashes, with a letter or digit at each end.
    Name,
    /// A `Name` that starts with a letter.
    LetterName,
    /// A `LetterName` without dots.
    Label,
    LabelOrEmpty,
    /// A `Name` in which every dot stands between letters or digits.
    Subdomain,
    /// A `Subdomain` that may end in a dash, since more is appended.
    SubdomainStart,
    /// A `Name` without dots.
    Namespace,
    LabelValue,
    AbsolutePath,
    Time,
}

impl Pattern {
    pub(super) fn matches(self, text: &str) -> bool {
        let starts_with_letter = text.starts_with(|first: char| first.is_ascii_lowercase());
        match self {
            Self::Any => true,
            Self::Name => is_word(text, b".-", false),
            Self::LetterName => starts_with_letter && Self::Name.matches(text),
            Self::Label => starts_with_letter && Self::Namespace.matches(text),
            Self::LabelOrEmpty => text.is_empty() || Self::Label.matches(text),
            Self::Subdomain => text.split('.').all(|part| Self::Namespace.matches(part)),
            Self::SubdomainStart => match text.strip_suffix('-').filter(|start| !start.is_empty()) {
                Some(start) => Self::Subdomain.matches(&[start, "a"].concat()),
                None => text.is_empty() || Self::Subdomain.matches(text),
            },
            Self::Namespace => is_word(text, b"-", false),
            Self::LabelValue => text.is_empty() || is_word(text, b"._-", true),
            Self::AbsolutePath => text.starts_with('/'),
            Self::Time => is_time(text),
        }
    }

    pub(super) fn help(self) -> &'static str {
        match self {
            Self::Any => "",
            Self::Name | Self::Subdomain | Self::SubdomainStart => {
                "Use lower-case letters, digits, dots and dashes, with a letter or digit at each end."
            }
            Self::LetterName => {
                "Use lower-case letters, digits, dots and dashes; start with a letter and end with a letter or digit."
            }
            Self::Label | Self::LabelOrEmpty => {
                "Use lower-case letters, digits and dashes; start with a letter and end with a letter or digit."
            }
            Self::Namespace => {
                "Use lower-case letters, digits and dashes, with a letter or digit at each end."
            }
            Self::LabelValue => {
                "Use letters, digits, dots, dashes and underscores, with a letter or digit at each end."
            }
            Self::AbsolutePath => "Start it with `/`.",
            Self::Time => "Write a time such as 2024-01-31T12:00:00Z.",
        }
    }
}

/// Letters and digits, with `inner` characters allowed between them.
fn is_word(text: &str, inner: &[u8], allows_capitals: bool) -> bool {
    let is_plain =
        |byte: &u8| byte.is_ascii_alphanumeric() && (allows_capitals || !byte.is_ascii_uppercase());
    let bytes = text.as_bytes();
    bytes.first().is_some_and(is_plain)
        && bytes.last().is_some_and(is_plain)
        && bytes.iter().all(|byte| is_plain(byte) || inner.contains(byte))
}

/// Whether this has the shape of an RFC 3339 time.
fn is_time(text: &str) -> bool {
    let shape = text.replace(|character: char| character.is_ascii_digit(), "0");
    shape.strip_prefix("0000-00-00T00:00:00").is_some_and(|rest| {
        let zone = rest.strip_prefix(".0").map_or(rest, |fraction| fraction.trim_start_matches('0'));
        matches!(zone, "Z" | "+00:00" | "-00:00")
    })
}

pub(super) fn is_root_folder(path: &str) -> bool {
    path.strip_prefix('/').is_some_and(|name| Pattern::Label.matches(name))
}

/// Whether this can be the key of a label: a short name, with or without a domain and a slash.
pub(super) fn is_qualified_name(key: &str) -> bool {
    let (domain, name) = key.split_once('/').unwrap_or(("a", key));
    domain.len() <= 253
        && Pattern::Subdomain.matches(domain)
        && name.len() <= 63
        && is_word(name, b"._-", true)
}

/// Whether the CRDs take this as a quantity. They bound neither its size nor its exponent.
pub(super) fn is_quantity(text: &str) -> bool {
    after_number(text).is_some_and(|suffix| match suffix.as_bytes() {
        [] | [b'n' | b'u' | b'm' | b'k'] => true,
        [b'K' | b'M' | b'G' | b'T' | b'P' | b'E', b'i'] | [b'M' | b'G' | b'T' | b'P' | b'E'] => true,
        _ => suffix.strip_prefix(['e', 'E']).and_then(after_number) == Some(""),
    })
}

/// What follows the signed decimal number that the text starts with.
fn after_number(text: &str) -> Option<&str> {
    let is_digit = |character: char| character.is_ascii_digit();
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let rest = unsigned.trim_start_matches(is_digit);
    let rest = rest.strip_prefix('.').map_or(rest, |fraction| fraction.trim_start_matches(is_digit));
    unsigned[..unsigned.len() - rest.len()].contains(is_digit).then_some(rest)
}
