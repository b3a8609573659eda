//! The links between the project's Markdown files.

use std::fs::{read_dir, read_to_string};
use std::path::{Path, PathBuf};

use crate::support::repository;

fn pages_in(folder: &Path) -> Vec<PathBuf> {
    let paths = read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let nested = paths.filter(|path| !path.ends_with("node_modules"));
    let all = nested.flat_map(|path| if path.is_dir() { pages_in(&path) } else { vec![path] });
    all.filter(|path| path.extension().is_some_and(|extension| extension == "md")).collect()
}

/// The lines outside code blocks.
fn prose(page: &Path) -> Vec<String> {
    let text = read_to_string(page).unwrap();
    let mut fence = 0;
    let is_prose = |line: &&str| {
        let ticks = line.len() - line.trim_start_matches('`').len();
        let was_outside = fence == 0;
        if ticks >= fence.max(3) {
            fence = if was_outside { ticks } else { 0 };
        }
        was_outside && fence == 0
    };
    text.lines().filter(is_prose).map(str::to_owned).collect()
}

/// The anchor that GitHub gives a heading.
fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.chars().filter(|letter| letter.is_alphanumeric() || matches!(letter, '-' | '_')).collect()
}

fn resolves(page: &Path, link: &str) -> bool {
    let (file, fragment) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { page.to_owned() } else { page.with_file_name(file) };
    let has_anchor = || prose(&target).iter().any(|line| line.starts_with('#') && anchor(line) == fragment);
    target.exists() && (fragment.is_empty() || has_anchor())
}

#[test]
fn every_relative_link_and_anchor_resolves() {
    let mut pages = vec![repository("README.md")];
    pages.extend(["docs", "examples", "tests"].iter().flat_map(|folder| pages_in(&repository(folder))));
    let mut broken = Vec::new();
    for page in pages {
        let text = prose(&page).join("\n");
        let links = text.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        let unresolved = links.filter(|link| !link.contains("://") && !resolves(&page, link));
        broken.extend(unresolved.map(|link| format!("{}: {link}", page.display())));
    }
    assert!(broken.is_empty(), "{broken:#?}");
}
