//! The catalogue as text for a terminal, and as the docs page.

use super::{Catalogue, Entry, Sample};
use crate::diagnostic::Severity;

const INTRODUCTION: &str = "\
# Codes

<!-- Written by `make generate` from src/explain/*.yaml. -->

Every diagnostic has a stable code. `podplan explain CODE` prints the entry that this page shows.

An **error** refuses the change, or means that the input cannot be read. A **warning** is legal but dangerous, or
probably not what was meant. A **note** is something to know. `--deny CODE` turns a warning or note into an error,
`--deny warnings` turns every warning into one, and `--allow CODE` silences one.

The tests run each sample, and a near miss of it in which the code must not fire.
";

impl Catalogue {
    /// One line for each code, under the groups' headings.
    pub fn to_list(&self) -> String {
        let width = self.entries.iter().map(|entry| entry.code.as_str().len()).max().unwrap_or(0);
        let line = |entry: &Entry| {
            format!("  {:width$}  {:7}  {}\n", entry.code.as_str(), entry.severity(), entry.summary)
        };
        let groups = self
            .groups()
            .map(|(group, entries)| format!("{group}\n{}", String::from_iter(entries.iter().map(line))));
        groups.collect::<Vec<_>>().join("\n")
    }

    /// The docs page.
    pub fn to_markdown(&self) -> String {
        let mut page = INTRODUCTION.to_owned();
        for (group, entries) in self.groups() {
            page += &format!("\n## {group}\n\n| Code | Severity | When |\n|---|---|---|\n");
            for entry in entries {
                let (code, summary) = (entry.code, entry.summary.replace('|', "\\|"));
                page += &format!("| [`{code}`](#{code}) | {} | {summary} |\n", entry.severity());
            }
            page.extend(entries.iter().map(|entry| format!("\n{}", entry.to_markdown())));
        }
        page
    }

    fn groups(&self) -> impl Iterator<Item = (&'static str, &[Entry])> {
        self.entries.chunk_by(|one, next| one.group == next.group).map(|entries| (entries[0].group, entries))
    }
}

impl Entry {
    /// The description and the sample, for a terminal.
    pub fn to_text(&self) -> String {
        let Self { code, summary, details, .. } = self;
        let Sample { manifests, command } = &self.sample;
        let mut text = format!("{}[{code}]: {summary}\n\n{details}\n\nIt fires in:\n\n", self.severity());
        if !manifests.is_empty() {
            text += "    $ cat sample.yaml\n";
            text.extend(manifests.lines().map(|line| format!("    {line}\n")));
        }
        text + &format!("    $ {command}\n")
    }

    /// The description and the sample, as a section of the docs page.
    pub fn to_markdown(&self) -> String {
        let Self { code, summary, details, .. } = self;
        let Sample { manifests, command } = &self.sample;
        let mut text =
            format!("### {code}\n\n{summary}\n\n{details}\n\n<details><summary>Sample</summary>\n\n");
        if !manifests.is_empty() {
            text += &format!("```yaml\n{manifests}```\n\n");
        }
        text + &format!("```sh\n{command}\n```\n\n</details>\n")
    }

    fn severity(&self) -> &'static str {
        match self.code.severity() {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        }
    }
}
