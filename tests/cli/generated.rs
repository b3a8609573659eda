//! Files that hold the command's output. With `PODPLAN_GENERATE=1`, as under `make generate`, these
//! tests write them instead of comparing.

use std::fmt::Write;
use std::fs::read_to_string;

use crate::run::shell;
use crate::support::repository;

fn check(path: &str, wanted: &str) {
    if std::env::var_os("PODPLAN_GENERATE").is_some() {
        return std::fs::write(repository(path), wanted).unwrap();
    }
    let found = read_to_string(repository(path)).unwrap();
    let difference =
        found.lines().zip(wanted.lines()).enumerate().find(|(_, (found, wanted))| found != wanted);
    assert!(
        found == wanted,
        "{path} is out of date; run `make generate` and review the change: {difference:#?}"
    );
}

/// The page with the output of each `$` line of its `console` blocks made afresh in `folder`. Blocks
/// marked `console sandbox` need an API server, and are run by `tests/cluster/guides.test.ts`.
fn replayed(path: &str, folder: &str) -> String {
    let mut page = String::new();
    let mut fence = None;
    let mut commands = 0;
    let text = read_to_string(repository(path)).unwrap();
    for line in text.lines() {
        let command = line.strip_prefix("$ ").filter(|_| fence.is_some());
        if fence.is_none() || fence == Some(line) {
            fence = line.strip_suffix("console").filter(|start| start.starts_with("```"));
        } else if command.is_none() {
            continue;
        }
        page.extend([line, "\n"]);
        if let Some(command) = command {
            page += &shell(&repository(folder), &format!("exec 2>&1; {command}")).stdout;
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
        "docs/guides/check-a-change.md",
        "docs/guides/review-pull-requests.md",
        "docs/guides/scale-safely.md",
        "docs/guides/guard-a-cluster.md",
        "docs/reference/older-manifests.md",
    ] {
        check(path, &replayed(path, ""));
    }
    let examples = "examples/manifests/README.md";
    check(examples, &replayed(examples, "examples/manifests"));
}

#[test]
fn the_page_of_commands_is_current() {
    let help = |command: &str| {
        let text = shell(&repository(""), &format!("podplan {command} --help")).stdout;
        text.lines().flat_map(|line| [line.trim_end(), "\n"]).collect::<String>()
    };
    let overview = help("");
    let mut page = format!(
        "# Commands and flags\n\nWritten by `make generate` from `podplan --help`.\n\n```text\n{overview}```\n"
    );
    let listed =
        overview.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    for command in listed.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help") {
        write!(page, "\n## {command}\n\n```text\n{}```\n", help(command)).unwrap();
    }
    check("docs/reference/commands.md", &page);
}

/// The doc comment that ends `source`, past any attributes, as one line.
fn last_comment(source: &str) -> String {
    let lines = source.lines().rev().map(str::trim).skip_while(|line| !line.starts_with("///"));
    let mut comment: Vec<_> = lines.map_while(|line| line.strip_prefix("///")).map(str::trim).collect();
    comment.reverse();
    comment.join(" ")
}

/// The text between the first `start` and the next `end`.
fn between<'a>(text: &'a str, start: &str, end: &str) -> Option<&'a str> {
    Some(text.split_once(start)?.1.split_once(end)?.0)
}

/// The row of the function that is declared in `text`, which follows its `#[wasm_bindgen`.
fn function_row(text: &str, comment: &str) -> Option<String> {
    let (attribute, rest) = text.split_once("]\npub fn ")?;
    let (rust_name, rest) = rest.split_once('(')?;
    let name = attribute.split_once("js_name = ").and_then(|(_, rest)| rest.split([',', ')']).next());
    let parameters = rest.split_once(") ->")?.0.split("#[wasm_bindgen(").skip(1).map(|parameter| {
        let mark = if parameter.starts_with("unchecked_optional") { "?" } else { "" };
        let kind = between(parameter, "\"", "\")]").unwrap().replace("\\\"", "\"").replace('|', "\\|");
        format!("{}{mark}: {kind}", between(parameter, ")]", ":").unwrap().trim())
    });
    let parameters = parameters.collect::<Vec<_>>().join(", ");
    let answer = between(attribute, "unchecked_return_type = \"", "\"").unwrap_or("string");
    Some(format!("| `{}({parameters})` | `{answer}` | {comment} |\n", name.unwrap_or(rust_name)))
}

/// Read from the source, so that it needs no WebAssembly build. `tests/package/docs.test.ts` holds the
/// page against the package's exports.
#[test]
fn the_page_of_javascript_functions_is_current() {
    let mut rows = Vec::new();
    for file in std::fs::read_dir(repository("src/wasm")).unwrap() {
        let source = read_to_string(file.unwrap().path()).unwrap();
        let parts: Vec<_> = source.split("\n#[wasm_bindgen").collect();
        rows.extend(parts.windows(2).filter_map(|pair| function_row(pair[1], &last_comment(pair[0]))));
    }
    rows.sort();
    let heading = "# JavaScript functions\n\nWritten by `make generate` from `src/wasm/`. The package's type \
                   declarations describe each option and field.\n\n| Function | Returns | Does |\n|---|---|---|\n";
    check("docs/reference/javascript.md", &(heading.to_owned() + &rows.concat()));
}

/// The value that a row of rules gives a field, unless it takes that from the row before.
fn rule_value<'a>(row: &'a str, field: &str) -> Option<&'a str> {
    let value = row.split_once(&format!(" {field}: "))?.1.split([',', ' ']).next()?;
    value.rsplit("::").next()
}

#[test]
fn the_page_of_release_rules_is_current() {
    let source = read_to_string(repository("src/release/rules.rs")).unwrap();
    let (types, rows) = source.split_once("\nconst ").unwrap();
    let rows: Vec<_> = rows.split("\nconst ").filter_map(|row| row.split_once(": Rules =")).collect();
    let mut page = String::from(
        "# How releases differ\n\nWritten by `make generate` from `src/release/rules.rs`. An answer holds \
         from its release on, until the next one that is named.\n\n| Rule | By release |\n|---|---|\n",
    );
    let mut meanings = String::new();
    for (at, _) in types.match_indices("\n    pub ") {
        let (field, kind) = between(&types[at..], "pub ", ",").unwrap().split_once(": ").unwrap();
        if kind == "BackupRule" {
            continue; // Its own fields get rows.
        }
        let mut values: Vec<_> =
            rows.iter().filter_map(|(name, row)| Some((*name, rule_value(row, field)?))).collect();
        values.dedup_by_key(|(_, value)| *value);
        let answers = values.iter().map(|(name, value)| {
            let release = name.trim_start_matches('V').replace('_', ".").to_lowercase();
            format!("{release}: {}", value.replace("true", "yes").replace("false", "no"))
        });
        let answers = answers.collect::<Vec<_>>().join("; ");
        writeln!(page, "| {} | {answers} |", last_comment(&types[..at])).unwrap();
        if let Some(variants) = between(types, &format!("enum {kind} {{"), "}") {
            writeln!(meanings, "\n{}\n", last_comment(&types[..at])).unwrap();
            for variant in variants.split_terminator(",\n") {
                let name = variant.split_whitespace().last().unwrap();
                writeln!(meanings, "- {name}: {}", last_comment(variant)).unwrap();
            }
        }
    }
    check("docs/reference/release-rules.md", &(page + &meanings));
}
