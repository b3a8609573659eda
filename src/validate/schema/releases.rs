//! The tags of KubeBlocks whose CRDs the tables describe, and sets of them.

use serde_json::Value;

use crate::api::ApiVersion;
use crate::release::Release;

/// A set of `TAGS`, one bit each.
pub(super) type Releases = u16;

const TAGS: [Release; 13] = [
    Release::V0_7,
    Release::V0_8,
    Release::stable(0, 9, 0),
    Release::stable(0, 9, 1),
    Release::stable(0, 9, 2),
    Release::stable(0, 9, 3),
    Release::stable(0, 9, 4),
    Release::V0_9,
    Release::stable(1, 0, 0),
    Release::stable(1, 0, 1),
    Release::V1_0,
    Release::V1_1,
    Release::MAIN,
];

pub(super) const V07: Releases = 1;
pub(super) const V08: Releases = 1 << 1;
pub(super) const V090: Releases = 1 << 2;
pub(super) const V091: Releases = 1 << 3;
pub(super) const V092: Releases = 1 << 4;
pub(super) const V093: Releases = 1 << 5;
pub(super) const V094: Releases = 1 << 6;
pub(super) const V095: Releases = 1 << 7;
pub(super) const V100: Releases = 1 << 8;
pub(super) const V101: Releases = 1 << 9;
pub(super) const V102: Releases = 1 << 10;
pub(super) const V11: Releases = 1 << 11;
pub(super) const MAIN: Releases = 1 << 12;

pub(super) const ALL: Releases = (1 << TAGS.len()) - 1;
pub(super) const LEGACY: Releases = before(V100);
pub(super) const V1: Releases = since(V100);
pub(super) const V09: Releases = LEGACY & SINCE_09;
pub(super) const V10: Releases = V1 & before(V11);
pub(super) const SINCE_08: Releases = since(V08);
pub(super) const SINCE_09: Releases = since(V090);
pub(super) const SINCE_11: Releases = since(V11);
pub(super) const BEFORE_09: Releases = before(V090);

pub(super) const fn before(tag: Releases) -> Releases {
    tag - 1
}

pub(super) const fn since(tag: Releases) -> Releases {
    ALL & !before(tag)
}

/// The tag that stands for a release: itself, or the nearest of its minor version.
pub(super) fn tag_of(release: Release) -> Releases {
    let known = release.min(release.newest_of_minor());
    TAGS.iter().position(|tag| *tag >= known).map_or(MAIN, |index| 1 << index)
}

pub(super) fn release_of(tag: Releases) -> Release {
    TAGS[tag.trailing_zeros() as usize]
}

/// The releases whose tables describe the object's `apiVersion`.
pub(super) fn serving(object: &Value) -> Releases {
    match ApiVersion::of(object) {
        ApiVersion::Older => LEGACY,
        ApiVersion::Current => V1,
    }
}

/// The newest tag of each minor version among these, the likeliest first: stable ones from the newest
/// back, then previews.
pub(super) fn likeliest(releases: Releases) -> impl Iterator<Item = Releases> + Clone {
    [V102, V095, V08, V07, V11, MAIN].into_iter().filter(move |tag| releases & tag != 0)
}

/// `0.7 and 0.9`, `1.0.1`, `1.x`: for messages. A minor version stands for its newest tag.
pub(super) fn release_names(mut releases: Releases) -> String {
    const LINES: [(Releases, Releases, &str); 7] = [
        (V07, V07, "0.7"),
        (V08, V08, "0.8"),
        (V095, V09, "0.9"),
        (V102 | V11 | MAIN, V1, "1.x"),
        (V102, V10, "1.0"),
        (V11, V11, "1.1"),
        (MAIN, MAIN, "main"),
    ];
    let mut names = Vec::new();
    for (newest, line, name) in LINES {
        if releases & newest == newest {
            names.push(name.to_owned());
        } else if releases & line != 0 && line != V1 {
            names.push(TAGS[(releases & line).ilog2() as usize].to_string());
        } else {
            continue;
        }
        releases &= !line;
    }
    match names.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    }
}
