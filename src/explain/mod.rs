//! What each code means. `podplan explain`, `docs/codes.md` and SARIF rules all come from the YAML
//! files beside this one and in each hazard's file, and a test runs each entry's sample and its near miss.
//!
//! ```
//! let catalogue = podplan::explain::Catalogue::load();
//! let entry = catalogue.get(podplan::Code::NO_CHANGE).unwrap();
//! assert_eq!(entry.summary, "Nothing changes.");
//! ```

mod page;
mod sample;

use serde_json::Value;

use crate::diagnostic::Code;
use crate::input::Input;
pub use sample::Sample;

const HAZARDS: &str = "Hazards and notes";

/// Each group's heading and entries.
const GROUPS: &[(&str, &str)] = &[
    (HAZARDS, include_str!("notes.yaml")),
    ("Refusals", include_str!("refusals.yaml")),
    ("Input and fields", include_str!("input.yaml")),
    ("Suggestions and conversions", include_str!("suggestions.yaml")),
    ("Validation", include_str!("schema.yaml")),
    ("Running requests", include_str!("running.yaml")),
    ("Live clusters and admission", include_str!("live.yaml")),
];

/// The description of one code.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entry {
    /// The code.
    pub code: Code,
    /// The heading that it is listed under.
    pub group: &'static str,
    /// One sentence that says when it fires.
    pub summary: String,
    /// Why it matters and the way out, as Markdown.
    pub details: String,
    /// A case in which it fires.
    pub sample: Sample,
    /// Nearly the same case, in which it does not; absent where the sample needs a server.
    pub near_miss: Option<Sample>,
    /// Always `None`. It stays so that programs which name it still compile.
    #[doc(hidden)]
    pub tested_in: Option<String>,
}

impl Entry {
    fn read(group: &'static str, code: Code, entry: &Value) -> Option<Self> {
        let near_miss = entry.get("miss").map(|patch| sample::merged(entry["sample"].clone(), patch));
        Some(Self {
            code,
            group,
            summary: entry["summary"].as_str()?.trim().to_owned(),
            details: entry["details"].as_str()?.trim().to_owned(),
            sample: Sample::build(&entry["sample"]),
            near_miss: near_miss.as_ref().map(Sample::build),
            tested_in: None,
        })
    }
}

/// The descriptions of all codes.
#[derive(Clone, Debug)]
pub struct Catalogue {
    entries: Vec<Entry>,
}

impl Catalogue {
    /// Reads the descriptions that are built in.
    pub fn load() -> Self {
        let mut entries = Vec::new();
        for (code, explanation) in crate::plan::HAZARD_EXPLANATIONS {
            let input = Input::from_text(*explanation);
            entries.extend(Entry::read(HAZARDS, *code, input.object(Some(0))));
        }
        for (group, text) in GROUPS {
            let read = |entry: &Value| Entry::read(group, Code::named(entry["code"].as_str()?)?, entry);
            entries.extend(Input::from_text(*text).documents().iter().filter_map(|entry| read(&entry.value)));
        }
        Self { entries }
    }

    /// Every entry, group by group.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The entry of a code.
    pub fn get(&self, code: Code) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.code == code)
    }
}
