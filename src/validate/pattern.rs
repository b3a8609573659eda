//! The regular expressions by which a definition may be named, in the syntax of Go.

use regex_lite::{Regex, RegexBuilder};

/// Matching costs the size of the compiled pattern for each letter, and nested repeats multiply that size.
const MOST_COMPILED_BYTES: usize = 1 << 17;

pub(super) struct Pattern(Regex);

impl Pattern {
    /// `None` if it is malformed or huge.
    pub fn parse(text: &str) -> Option<Self> {
        RegexBuilder::new(&from_go(text)?).size_limit(MOST_COMPILED_BYTES).build().ok().map(Self)
    }

    /// Whether it matches any part of the name.
    pub fn is_match(&self, name: &str) -> bool {
        self.0.is_match(name)
    }
}

/// Respells what Go reads and regex-lite does not, as far as it can bear on an object's name.
fn from_go(mut rest: &str) -> Option<String> {
    let (mut pattern, mut is_in_class) = (String::new(), false);
    while let Some(first) = rest.chars().next() {
        if let Some(quoted) = rest.strip_prefix(r"\Q") {
            let (literal, after) = quoted.split_once(r"\E").unwrap_or((quoted, ""));
            pattern += &regex_lite::escape(literal);
            rest = after;
            continue;
        }
        let (piece, length) = if let Some(property) = rest.strip_prefix(r"\p") {
            let name = property.split_inclusive('}').next().filter(|name| name.starts_with('{'));
            let name = name.or(property.get(..1))?;
            let class = ascii_class(name.trim_matches(['{', '}']))?;
            (if is_in_class { class.to_owned() } else { format!("[{class}]") }, 2 + name.len())
        } else {
            let length = match first {
                '\\' => 1 + rest[1..].chars().next()?.len_utf8(),
                '[' if is_in_class && rest.starts_with("[:") => rest.find(":]")? + 2,
                _ => first.len_utf8(),
            };
            (rest[..length].to_owned(), length)
        };
        rest = &rest[length..];
        is_in_class = piece == "[" || (is_in_class && piece != "]");
        pattern += &piece;
        // In Go, a dash after a named class is a dash and starts no range.
        let is_named_class = piece.starts_with("[:") || matches!(&*piece, r"\d" | r"\w" | r"\s");
        if is_in_class && is_named_class && rest.starts_with('-') {
            pattern += r"\-";
            rest = &rest[1..];
        }
    }
    Some(pattern)
}

fn ascii_class(unicode_property: &str) -> Option<&'static str> {
    match unicode_property {
        "L" | "Latin" => Some("[:alpha:]"),
        "Ll" => Some("[:lower:]"),
        "Lu" => Some("[:upper:]"),
        "N" | "Nd" => Some("[:digit:]"),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::Pattern;

    #[test]
    fn reads_the_syntax_of_go() {
        for (text, matched, other) in [
            (r"^redis-[[:digit:]]", "redis-7-1.0.0", "redis-cluster-7"),
            (r"^redis-[^[:digit:]]", "redis-cluster-7", "redis-7"),
            (r"(?i)^MySQL-\d+\.\d+$", "mysql-8.0", "mysql-8x0"),
            (r"\A(?P<engine>pg|postgresql)-1[4-6]\z", "pg-15", "pg-17"),
            (r"^kafka-[\w-.]+$", "kafka-broker-3.3", "kafka-"),
            (r"^kafka-[[:alpha:]-.]+$", "kafka-a-b.c", "kafka-3"),
            (r"^\Qmysql-8.0\E-\d", "mysql-8.0-1", "mysql-8x0-1"),
            (r"^\pL+-[\p{Nd}.]{3}$", "etcd-3.5", "etcd3-3.5"),
            (r"\bproxy\b", "redis-proxy-1", "twemproxy-1"),
        ] {
            let pattern = Pattern::parse(text).unwrap();
            assert_eq!((pattern.is_match(matched), pattern.is_match(other)), (true, false), "{text}");
        }
    }

    #[test]
    fn malformed_and_runaway_patterns_are_refused() {
        for text in ["(", "a)", "[", "[b-a]", "*", r"\", r"\p", r"\pé", "(?=a)", "(((a?){999}){999}){999}b"]
        {
            assert!(Pattern::parse(text).is_none(), "{text}");
        }
    }
}
