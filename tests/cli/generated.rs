//! Files that hold the command's output. With `PODPLAN_GENERATE=1`, as under `make generate`, these
//! tests write them instead of comparing.

use crate::run::shell;
use crate::support::repository;

fn check(path: &str, wanted: &str) {
    if std::env::var_os("PODPLAN_GENERATE").is_some() {
        return std::fs::write(repository(path), wanted).unwrap();
    }
    let found = std::fs::read_to_string(repository(path)).unwrap();
    let difference =
        found.lines().zip(wanted.lines()).enumerate().find(|(_, (found, wanted))| found != wanted);
    assert!(
        found == wanted,
        "{path} is out of date; run `make generate` and review the change: {difference:#?}"
    );
}

/// The page with the output of each `$` line of its `console` blocks made afresh.
fn replayed(path: &str) -> String {
    let mut page = String::new();
    let mut fence = None;
    let mut commands = 0;
    let text = std::fs::read_to_string(repository(path)).unwrap();
    for line in text.lines() {
        let command = line.strip_prefix("$ ").filter(|_| fence.is_some());
        if fence.is_none() || fence == Some(line) {
            fence = line.strip_suffix("console").filter(|start| start.starts_with("```"));
        } else if command.is_none() {
            continue;
        }
        page.extend([line, "\n"]);
        if let Some(command) = command {
            page += &shell(&repository("examples/manifests"), &format!("exec 2>&1; {command}")).stdout;
            commands += 1;
        }
    }
    assert!(commands > 0, "{path} shows no command");
    page
}

#[test]
fn the_page_of_codes_is_current() {
    check("docs/codes.md", &shell(&repository(""), "podplan explain -o markdown").stdout);
}

#[test]
fn the_report_schema_is_current() {
    check("docs/report.schema.json", &shell(&repository(""), "podplan schema").stdout);
}

#[test]
fn every_command_shown_prints_what_stands_below_it() {
    for path in [
        "README.md",
        "docs/audit.md",
        "docs/cli.md",
        "docs/diff.md",
        "docs/pipelines.md",
        "examples/manifests/README.md",
    ] {
        check(path, &replayed(path));
    }
}
