//! The releases of KubeBlocks, and what each does differently.
//!
//! Other code asks a release's [`Rules`], never its version.

mod installed;
mod rules;

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub(crate) use rules::{LimitRule, OnlineRule, Rules};

use crate::diagnostic::wording::quoted;

/// A release of KubeBlocks. Later ones compare greater.
///
/// ```
/// let release: podplan::Release = "1.0".parse().unwrap();
/// assert_eq!(release.to_string(), "1.0.2");
/// assert!(release < podplan::Release::MAIN);
/// ```
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct Release {
    version: [u16; 3],
    maturity: Maturity,
}

#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
enum Maturity {
    Alpha(u16),
    Beta(u16),
    Candidate(u16),
    Stable,
    /// The branch that leads to this version.
    Main,
}

impl Release {
    /// The newest tag of 0.7.
    pub const V0_7: Self = Self::stable(0, 7, 5);
    /// The newest tag of 0.8.
    pub const V0_8: Self = Self::stable(0, 8, 4);
    /// The newest tag of 0.9.
    pub const V0_9: Self = Self::stable(0, 9, 5);
    /// The newest tag of 1.0.
    pub const V1_0: Self = Self::stable(1, 0, 2);
    /// The newest tag of 1.1.
    pub const V1_1: Self = Self { version: [1, 1, 0], maturity: Maturity::Beta(9) };
    /// The branch `main`, at commit `13138f46`.
    pub const MAIN: Self = Self { version: [1, 2, 0], maturity: Maturity::Main };

    /// What each minor version stands for, oldest first.
    pub const NEWEST: [Self; 6] = [Self::V0_7, Self::V0_8, Self::V0_9, Self::V1_0, Self::V1_1, Self::MAIN];
    /// The newest release that is no preview.
    pub const NEWEST_STABLE: Self = Self::V1_0;

    pub(crate) const fn stable(major: u16, minor: u16, patch: u16) -> Self {
        Self { version: [major, minor, patch], maturity: Maturity::Stable }
    }

    /// Every stable release that podplan knows and the newest of each preview, oldest first.
    pub fn known() -> impl Iterator<Item = Self> {
        Self::NEWEST.into_iter().flat_map(|newest| {
            let [major, minor, patch] = newest.version;
            (0..patch).map(move |earlier| Self::stable(major, minor, earlier)).chain([newest])
        })
    }

    /// The newest known tag of the same minor version.
    #[must_use]
    pub fn newest_of_minor(self) -> Self {
        Self::newest_of(self.version[0], self.version[1]).unwrap_or(Self::MAIN)
    }

    /// Whether it is no later than the newest tag of its minor version that podplan knows.
    pub(crate) fn is_known(self) -> bool {
        self <= self.newest_of_minor()
    }

    fn newest_of(major: u16, minor: u16) -> Option<Self> {
        Self::NEWEST.into_iter().find(|newest| newest.version[..2] == [major, minor])
    }

    pub(crate) fn rules(self) -> &'static Rules {
        Rules::of(self)
    }

    fn parse(text: &str) -> Option<Self> {
        if text == "main" {
            return Some(Self::MAIN);
        }
        let text = text.strip_prefix('v').unwrap_or(text).split('+').next()?;
        let (numbers, preview) = text.split_once('-').map_or((text, None), |(head, tail)| (head, Some(tail)));
        let maturity = match preview.map(|preview| preview.split_once('.')) {
            None => Maturity::Stable,
            Some(Some(("alpha", number))) => Maturity::Alpha(number.parse().ok()?),
            Some(Some(("beta", number))) => Maturity::Beta(number.parse().ok()?),
            Some(Some(("rc", number))) => Maturity::Candidate(number.parse().ok()?),
            Some(_) => return None,
        };
        match numbers.split('.').map(|number| number.parse().ok()).collect::<Option<Vec<u16>>>()?[..] {
            [major, minor] if preview.is_none() => Self::newest_of(major, minor),
            [major, minor, patch] => {
                Self::newest_of(major, minor).map(|_| Self { version: [major, minor, patch], maturity })
            }
            _ => None,
        }
    }
}

/// Text that names no release that podplan knows.
#[derive(Clone, Debug, Eq, PartialEq, thiserror::Error)]
#[error(
    "{} is no release that podplan knows; use 0.7, 0.8, 0.9, 1.0, 1.1, main, or a full version such as 1.0.1",
    quoted(.0)
)]
pub struct UnknownRelease(String);

impl FromStr for Release {
    type Err = UnknownRelease;

    /// Reads `main`, a version such as `1.0.1` or `v1.1.0-beta.3`, or a minor such as `1.0`, which
    /// means its newest tag.
    fn from_str(text: &str) -> Result<Self, UnknownRelease> {
        Self::parse(text.trim()).ok_or_else(|| UnknownRelease(text.to_owned()))
    }
}

impl fmt::Display for Release {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [major, minor, patch] = self.version;
        let (word, number) = match self.maturity {
            Maturity::Main => return formatter.write_str("main"),
            Maturity::Stable => return write!(formatter, "{major}.{minor}.{patch}"),
            Maturity::Alpha(number) => ("alpha", number),
            Maturity::Beta(number) => ("beta", number),
            Maturity::Candidate(number) => ("rc", number),
        };
        write!(formatter, "{major}.{minor}.{patch}-{word}.{number}")
    }
}

impl Serialize for Release {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Release {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::Release;

    #[test]
    fn a_minor_means_its_newest_tag_and_a_version_itself() {
        for (text, name) in [
            ("0.9", "0.9.5"),
            ("v1.0", "1.0.2"),
            ("1.1", "1.1.0-beta.9"),
            ("main", "main"),
            ("v1.0.1", "1.0.1"),
            ("1.2.0-alpha.3+build", "1.2.0-alpha.3"),
        ] {
            assert_eq!(text.parse::<Release>().unwrap().to_string(), name);
        }
        for text in ["", "1", "0.6", "2.0.0", "1.0.x", "1.0-beta.1", "1.0.0-nightly", "latest"] {
            assert!(text.parse::<Release>().is_err(), "{text}");
        }
    }

    #[test]
    fn previews_come_before_their_release() {
        let order =
            ["0.9.5", "1.0.0-alpha.9", "1.0.0-beta.2", "1.0.0", "1.0.2", "1.1", "1.2.0-alpha.3", "main"];
        assert!(order.map(|text| text.parse::<Release>().unwrap()).is_sorted());
    }
}
