use std::cell::RefCell;
use std::fmt::Write;

use serde_json::{Map, Value};

use crate::diagnostic::wording::{did_you_mean, nearest, quoted};
use crate::diagnostic::{Code, Diagnostic};

/// No Kubernetes name is longer.
const LONGEST_NAME: usize = 253;
/// Enough to fix a file by, and a bound on what hostile input can cost.
const KEPT_FAULTS: usize = 100;

/// Collects what is wrong with one object while it is read.
#[derive(Debug, Default)]
pub struct Faults {
    document: Option<usize>,
    found: RefCell<Vec<Diagnostic>>,
}

impl Faults {
    /// An empty collection for the input's document of that index.
    pub fn new(document: Option<usize>) -> Self {
        Self { document, found: RefCell::default() }
    }

    /// The whole object, to read fields from.
    pub fn root<'v>(&self, value: &'v Value) -> Field<'v, '_> {
        Field { value, step: Step::Root, parent: None, faults: self }
    }

    /// Hands over what was found since the last call.
    pub fn take(&self) -> Vec<Diagnostic> {
        self.found.take()
    }

    fn add(&self, fault: Diagnostic) {
        let mut found = self.found.borrow_mut();
        // A flood of warnings must not hide the error that decides.
        let has_room = found.len() < KEPT_FAULTS || (fault.is_error() && found.len() < 2 * KEPT_FAULTS);
        if has_room && found.last() != Some(&fault) {
            found.push(fault);
        }
    }
}

/// Most mappings are so small that comparing their keys is quicker than hashing one.
fn look_up<'v>(fields: &'v Map<String, Value>, key: &str) -> Option<&'v Value> {
    if fields.len() > 16 {
        return fields.get(key);
    }
    fields.iter().find(|(name, _)| name.len() == key.len() && *name == key).map(|(_, value)| value)
}

#[derive(Clone, Copy)]
enum Step<'p> {
    Root,
    Key(&'p str),
    Index(usize),
}

/// A place in an object. Absent and null read alike; a value of the wrong type reads as absent and
/// leaves a fault that names the path.
#[derive(Clone, Copy)]
pub struct Field<'v, 'p> {
    value: &'v Value,
    step: Step<'p>,
    parent: Option<&'p Field<'v, 'p>>,
    faults: &'p Faults,
}

impl<'v> Field<'v, '_> {
    /// The value; null if absent.
    pub fn value(&self) -> &'v Value {
        self.value
    }

    /// Whether it is present and not null.
    pub fn is_set(&self) -> bool {
        !self.value.is_null()
    }

    /// A field of this mapping.
    pub fn get<'q>(&'q self, key: &'q str) -> Field<'v, 'q> {
        let value = self.typed(Value::as_object, "a mapping").and_then(|fields| look_up(fields, key));
        Field {
            value: value.unwrap_or(&Value::Null),
            step: Step::Key(key),
            parent: Some(self),
            faults: self.faults,
        }
    }

    /// The first of these fields that is set, or else the first.
    pub fn either<'q>(&'q self, key: &'q str, other: &'q str) -> Field<'v, 'q> {
        let first = self.get(key);
        if first.is_set() { first } else { Some(self.get(other)).filter(Field::is_set).unwrap_or(first) }
    }

    /// The items of this list, bar null ones.
    pub fn items<'q>(&'q self) -> impl Iterator<Item = Field<'v, 'q>> {
        let items = self.typed(Value::as_array, "a list").map_or(&[][..], Vec::as_slice);
        items.iter().enumerate().filter(|(_, value)| !value.is_null()).map(|(index, value)| Field {
            value,
            step: Step::Index(index),
            parent: Some(self),
            faults: self.faults,
        })
    }

    /// The keys and values of this mapping.
    pub fn entries<'q>(&'q self) -> impl Iterator<Item = (&'v str, Field<'v, 'q>)> {
        self.typed(Value::as_object, "a mapping").into_iter().flatten().map(|(key, value)| {
            (key.as_str(), Field { value, step: Step::Key(key), parent: Some(self), faults: self.faults })
        })
    }

    /// Its place in the list that holds it.
    pub fn index(&self) -> usize {
        match self.step {
            Step::Index(index) => index,
            Step::Root | Step::Key(_) => 0,
        }
    }

    /// A string.
    pub fn text(&self) -> Option<&'v str> {
        self.typed(Value::as_str, "text")
    }

    /// A string that is not empty and could be part of an object's name.
    pub fn name(&self) -> Option<&'v str> {
        let name = self.text().filter(|name| !name.is_empty())?;
        if name.len() > LONGEST_NAME {
            let help = format!("Shorten it; no Kubernetes name has more than {LONGEST_NAME} characters.");
            self.report(Code::INVALID_VALUE, &format!("has {} characters", name.len()), &help);
            return None;
        }
        self.check_rendered(name);
        Some(name)
    }

    /// A name that has to be there.
    pub fn required_name(&self) -> &'v str {
        if !self.is_set() || self.value.as_str() == Some("") {
            self.report_missing();
        }
        self.name().unwrap_or_default()
    }

    /// A boolean; false if absent.
    pub fn flag(&self) -> bool {
        self.typed(Value::as_bool, "true or false").unwrap_or(false)
    }

    /// A 32-bit integer, widened so that sums are exact.
    pub fn integer(&self) -> Option<i64> {
        let number =
            self.typed(|value| value.as_f64().filter(|number| number.fract() == 0.0), "a whole number")?;
        if number < f64::from(i32::MIN) || number > f64::from(i32::MAX) {
            let problem = format!("is {}, which does not fit in 32 bits", self.value);
            self.report(Code::INVALID_VALUE, &problem, "Use a number up to 2147483647.");
            return None;
        }
        Some(number as i64)
    }

    /// An integer that is not negative.
    pub fn count(&self) -> Option<i64> {
        let count = self.integer()?;
        if count < 0 {
            let help = "Use 0 or more. A request removes replicas with a positive number under `scaleIn`.";
            self.report(Code::INVALID_VALUE, &format!("is {count}, but cannot be negative"), help);
            return None;
        }
        Some(count)
    }

    /// The path from the object's root, such as `spec.componentSpecs[0].name`.
    pub fn path(&self) -> String {
        let mut path = self.parent.map(Field::path).unwrap_or_default();
        let is_plain = |key: &str| !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_alphanumeric());
        // Writing to a string cannot fail.
        let _ = match self.step {
            Step::Root => Ok(()),
            Step::Index(index) => write!(path, "[{index}]"),
            Step::Key(key) if !is_plain(key) => write!(path, "[{}]", Value::from(key)),
            Step::Key(key) if path.is_empty() => write!(path, "{key}"),
            Step::Key(key) => write!(path, ".{key}"),
        };
        path
    }

    /// Records a fault whose message is the path followed by `problem`.
    pub fn report(&self, code: Code, problem: &str, help: &str) {
        self.add(Diagnostic::new(code, format!("{} {problem}", quoted(&self.path())), help));
    }

    /// Records a diagnostic as being about this field.
    pub fn add(&self, diagnostic: Diagnostic) {
        self.faults.add(diagnostic.at(self.faults.document, self.path()));
    }

    /// Records that the field is required.
    pub fn report_missing(&self) {
        let Step::Key(key) = self.step else { return };
        if self.parent.is_some_and(|parent| parent.is_set() && !parent.value.is_object()) {
            // The parent's type has been reported, and is the cause.
            return;
        }
        let siblings = self.parent.and_then(|parent| parent.value.as_object());
        let others = siblings.into_iter().flat_map(|fields| fields.keys()).filter(|other| *other != key);
        let help = match nearest(key, others) {
            Some(slip) => format!("Add `{key}`. Is {} meant to be it?", quoted(slip)),
            None => format!("Add `{key}`."),
        };
        self.report(Code::MISSING_FIELD, "is required", &help);
    }

    /// Warns of every key but these.
    pub fn expect_keys(&self, known: &[&str]) {
        self.expect_keys_or_advise(known, &|_| None);
    }

    /// Warns of every key but these. `advise` has the help for keys that are real but belong elsewhere.
    pub(super) fn expect_keys_or_advise(
        &self,
        known: &[&str],
        advise: &dyn Fn(&str) -> Option<&'static str>,
    ) {
        for (key, field) in self.unknown_keys(known) {
            let guess =
                || format!("{}The fields here are `{}`.", did_you_mean(key, known), known.join("`, `"));
            let help = advise(key).map_or_else(guess, str::to_owned);
            field.report(Code::UNKNOWN_FIELD, "is not a field, so it has no effect", &help);
        }
    }

    /// Warns of keys that look like slips for these, in a mapping that has other fields too.
    pub fn expect_spelling(&self, known: &[&str]) {
        for (key, field) in self.unknown_keys(known) {
            let is_slip = |name: &&&str| {
                name.eq_ignore_ascii_case(key)
                    || (name.len().abs_diff(key.len()) <= 1
                        && name.len() > 5
                        && strsim::osa_distance(name, key) == 1)
            };
            if let Some(name) = known.iter().find(is_slip) {
                let help = format!("Did you mean `{name}`?");
                field.report(Code::UNKNOWN_FIELD, "is not a field, so it has no effect", &help);
            }
        }
    }

    fn unknown_keys<'q>(&'q self, known: &'q [&str]) -> impl Iterator<Item = (&'v str, Field<'v, 'q>)> {
        self.entries().filter(|(key, _)| !known.contains(key)).take(KEPT_FAULTS)
    }

    fn typed<T>(&self, read: impl Fn(&'v Value) -> Option<T>, expected: &str) -> Option<T> {
        let typed = read(self.value);
        if typed.is_none() && self.is_set() {
            self.report_type(expected);
        }
        typed
    }

    /// Records that the value is not `expected`, such as "a list".
    #[cold]
    pub fn report_type(&self, expected: &str) {
        let is_literal =
            |text: &str| super::decimal(text.trim()).is_some() || matches!(text, "true" | "false");
        let (found, help) = match self.value {
            Value::String(text) if !self.check_rendered(text) => return,
            Value::String(text) if is_literal(text) && !expected.starts_with("a list") => (
                format!("the quoted string {}", self.value),
                format!("Remove the quotes and write {}; Kubernetes does not convert text.", text.trim()),
            ),
            Value::String(text) if expected == "a list" => {
                (format!("the text {}", quoted(text)), "Put it in brackets, or on a line of its own after `- `.".into())
            }
            Value::String(text) if expected == "a mapping" && text.contains(':') => {
                (format!("the text {}", quoted(text)), "Put an ordinary space after the colon.".into())
            }
            Value::String(text) => (format!("the text {}", quoted(text)), format!("Write {expected} here.")),
            Value::Bool(_) | Value::Number(_) if expected == "text" => (
                self.value.to_string(),
                "Put it in quotes; YAML reads bare numbers, and words such as yes, no and on, as other types.".into(),
            ),
            Value::Array(_) => ("a list".into(), format!("Write {expected} here, without a leading `- `.")),
            Value::Object(_) if expected == "a list" => ("a mapping".into(), "Start each item with `- `.".into()),
            Value::Object(_) => ("a mapping".into(), format!("Write {expected} here.")),
            other => (other.to_string(), format!("Write {expected} here.")),
        };
        self.report(Code::WRONG_TYPE, &format!("must be {expected}, but is {found}"), &help);
    }

    fn check_rendered(&self, text: &str) -> bool {
        let is_rendered = !(text.contains('{') && (text.contains("{{") || text.contains("${")));
        if !is_rendered {
            let help =
                "Render it first, as in `helm template CHART | podplan plan -f -`, or with `envsubst`.";
            self.report(
                Code::UNRENDERED_TEMPLATE,
                &format!("holds the unrendered template {}", quoted(text)),
                help,
            );
        }
        is_rendered
    }
}
