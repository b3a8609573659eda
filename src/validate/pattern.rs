//! The regular expressions that a Cluster may name a definition by: classes, groups, alternatives,
//! repeats and anchors. A regex crate would take 13 KB of the compressed .wasm to match names of a
//! few dozen letters.

/// No definition's name is longer, so the places in one fit the bits of a `u128`.
const LONGEST_NAME: usize = 127;
/// Nested repeats multiply; a pattern that takes more steps than this matches nothing.
const MOST_STEPS: u32 = 20_000;

/// A set of ASCII characters, or of places in a name.
type Bits = u128;

const DIGITS: Bits = range(b'0', b'9');
const WORD: Bits = DIGITS | range(b'a', b'z') | range(b'A', b'Z') | range(b'_', b'_');

const fn range(first: u8, last: u8) -> Bits {
    (Bits::MAX << first) & (Bits::MAX >> (127 - last))
}

enum Atom {
    OneOf(Bits),
    Start,
    End,
    Group(Pattern),
}

/// Alternatives, each a row of atoms with their fewest and most repeats.
pub(super) struct Pattern(Vec<Vec<(Atom, u32, u32)>>);

impl Pattern {
    /// `None` if it is malformed, or uses flags or named classes.
    pub fn parse(mut text: &str) -> Option<Self> {
        let pattern = text.is_ascii().then(|| read_alternatives(&mut text))??;
        text.is_empty().then_some(pattern)
    }

    /// Whether it matches any part of the name.
    pub fn is_match(&self, name: &str) -> bool {
        let everywhere = || range(0, name.len() as u8);
        name.len() <= LONGEST_NAME && self.advance(name.as_bytes(), everywhere(), &mut { MOST_STEPS }) != 0
    }

    /// The places where a match that starts at one of `from` can end.
    fn advance(&self, name: &[u8], from: Bits, steps: &mut u32) -> Bits {
        let mut ends = 0;
        for row in &self.0 {
            let mut places = from;
            for (atom, fewest, most) in row {
                let mut reached = if *fewest == 0 { places } else { 0 };
                for count in 1..=*most {
                    places = atom.advance(name, places, steps);
                    if count >= *fewest {
                        places &= !reached;
                        reached |= places;
                    }
                    if places == 0 {
                        break;
                    }
                }
                places = reached;
            }
            ends |= places;
        }
        ends
    }
}

impl Atom {
    fn advance(&self, name: &[u8], from: Bits, steps: &mut u32) -> Bits {
        *steps = steps.saturating_sub(1);
        match self {
            _ if *steps == 0 => 0,
            Atom::Start => from & 1,
            Atom::End => from & 1 << name.len(),
            Atom::Group(pattern) => pattern.advance(name, from, steps),
            Atom::OneOf(set) => {
                let fits = name.iter().enumerate().filter(|(_, byte)| set >> (**byte).min(127) & 1 == 1);
                (from & fits.fold(0, |places, (place, _)| places | 1 << place)) << 1
            }
        }
    }
}

fn skip(text: &mut &str, mark: &str) -> bool {
    text.strip_prefix(mark).map(|rest| *text = rest).is_some()
}

fn next(text: &mut &str) -> Option<u8> {
    let byte = text.bytes().next()?;
    *text = &text[1..];
    Some(byte)
}

fn read_alternatives(text: &mut &str) -> Option<Pattern> {
    let mut rows = vec![Vec::new()];
    while !text.is_empty() && !text.starts_with(')') {
        if skip(text, "|") {
            rows.push(Vec::new());
            continue;
        }
        let atom = read_atom(text)?;
        let (fewest, most) = read_repeats(text)?;
        rows.last_mut()?.push((atom, fewest, most));
    }
    Some(Pattern(rows))
}

fn read_atom(text: &mut &str) -> Option<Atom> {
    Some(match next(text)? {
        b'*' | b'+' | b'?' => return None,
        b'^' => Atom::Start,
        b'$' => Atom::End,
        b'.' => Atom::OneOf(Bits::MAX),
        b'(' => {
            skip(text, "?:");
            Atom::Group(read_alternatives(text).filter(|_| skip(text, ")"))?)
        }
        b'[' => Atom::OneOf(read_class(text)?),
        byte => Atom::OneOf(read_member(byte, text)?),
    })
}

/// The characters that `byte`, or the escape that it starts, stands for.
fn read_member(byte: u8, text: &mut &str) -> Option<Bits> {
    if byte != b'\\' {
        return Some(1 << byte);
    }
    match next(text)? {
        b'd' => Some(DIGITS),
        b'D' => Some(!DIGITS),
        b'w' => Some(WORD),
        b'W' => Some(!WORD),
        b'S' => Some(range(b'!', b'~')),
        byte => byte.is_ascii_punctuation().then_some(1 << byte),
    }
}

fn read_class(text: &mut &str) -> Option<Bits> {
    let is_negated = skip(text, "^");
    let mut set = 0;
    while set == 0 || !skip(text, "]") {
        let first = next(text).filter(|first| *first != b'[')?;
        set |= read_member(first, text)?;
        if first != b'\\' && !text.starts_with("-]") && skip(text, "-") {
            set |= range(first, next(text).filter(|last| *last >= first)?);
        }
    }
    Some(if is_negated { !set } else { set })
}

fn read_repeats(text: &mut &str) -> Option<(u32, u32)> {
    let repeats = if skip(text, "*") {
        (0, u32::MAX)
    } else if skip(text, "+") {
        (1, u32::MAX)
    } else if skip(text, "?") {
        (0, 1)
    } else if skip(text, "{") {
        let (counts, rest) = text.split_once('}')?;
        let (fewest, most) = counts.split_once(',').unwrap_or((counts, counts));
        *text = rest;
        (fewest.parse().ok()?, if most.is_empty() { u32::MAX } else { most.parse().ok()? })
    } else {
        return Some((1, 1));
    };
    // Whether a repeat is lazy does not change whether it matches.
    skip(text, "?");
    Some(repeats)
}

#[cfg(test)]
mod tests {
    use super::Pattern;

    #[test]
    fn agrees_with_a_regex_engine() {
        let atoms = [
            "a", "b", "-", "1", ".", r"\.", r"\d", r"\w", "[ab]", "[^a]", "[0-9a-]", "(a|b1)", "(?:a*-)",
            "(b|)",
        ];
        let repeats = ["", "", "", "*", "+", "?", "{2}", "{1,2}", "{2,}", "*?", "|", "$"];
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..3_000 {
            let mut text = ["", "^"][random.usize(..2)].to_owned();
            for _ in 0..random.usize(1..5) {
                text.extend([atoms[random.usize(..atoms.len())], repeats[random.usize(..repeats.len())]]);
            }
            let (ours, theirs) = (Pattern::parse(&text).unwrap(), regex_lite::Regex::new(&text).unwrap());
            for _ in 0..10 {
                let name: String =
                    (0..random.usize(..7)).map(|_| ['a', 'b', '-', '1', '.'][random.usize(..5)]).collect();
                assert_eq!(ours.is_match(&name), theirs.is_match(&name), "{text} on {name}");
            }
        }
    }

    #[test]
    fn malformed_and_runaway_patterns_match_nothing() {
        for text in ["(", "a)", "[", "[b-a]", "*", r"\", "a{", "a{x}", "(?i)a", "é"] {
            assert!(Pattern::parse(text).is_none(), "{text}");
        }
        assert!(!Pattern::parse("(((a?){999}){999}){999}b").unwrap().is_match("aaaa"));
    }
}
