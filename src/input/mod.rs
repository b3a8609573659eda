//! From text to objects, with the position of every field, and back.

mod breaks;
mod emit;
mod json;
mod redact;
mod scalar;
mod spans;
mod syntax;
mod yaml;

use serde_json::Value;

use crate::api::{Kind, Objects};
use crate::diagnostic::wording::{nearest, quoted};
use crate::diagnostic::{Code, Diagnostic, Severity, Source, has_errors};
pub use emit::{to_yaml, to_yaml_comment};
pub(crate) use redact::is_redacted;
pub use redact::{Redacted, redact, redact_object};
use spans::Spans;

/// The most text that one input may hold.
pub const MAX_BYTES: usize = 64 * 1024 * 1024;
/// The deepest that lists and mappings may nest.
pub const MAX_DEPTH: usize = 128;
/// The most keys and values that one input may hold, which bounds its memory.
pub const MAX_NODES: usize = 4_000_000;

/// A named text: YAML or JSON, with any number of documents.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct File {
    /// The name that positions will carry.
    pub name: String,
    /// The text.
    pub text: String,
}

impl File {
    /// A named text.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into() }
    }
}

/// One Kubernetes object of the input.
#[derive(Clone, Debug)]
pub struct Document {
    /// The object.
    pub value: Value,
    /// The index of its file, and its fields' positions there.
    origin: Option<(usize, Spans)>,
}

/// Objects in the order given, with `List`s opened, and what was wrong with their text.
///
/// ```
/// let input = podplan::Input::from_text("kind: [unclosed");
/// assert!(!input.is_readable());
/// ```
#[derive(Clone, Debug, Default)]
pub struct Input {
    files: Vec<File>,
    documents: Vec<Document>,
    objects: Objects,
    diagnostics: Vec<Diagnostic>,
    bytes: usize,
    budget: yaml::InputBudget,
}

impl Input {
    /// The name that positions carry for a text without one.
    pub const UNNAMED: &str = "<input>";

    /// Reads one unnamed text.
    pub fn from_text(text: impl Into<String>) -> Self {
        Self::from_files([File::new(Self::UNNAMED, text)])
    }

    /// Reads named texts, in order.
    pub fn from_files(files: impl IntoIterator<Item = File>) -> Self {
        let mut input = Self::default();
        files.into_iter().for_each(|file| input.add_file(file));
        input
    }

    /// Takes objects that are already parsed.
    pub fn from_values(values: impl IntoIterator<Item = Value>) -> Self {
        let mut input = Self::default();
        values.into_iter().for_each(|value| input.add_value(value));
        input
    }

    /// Reads one more text.
    pub fn add_file(&mut self, mut file: File) {
        let was_within_limit = self.bytes <= MAX_BYTES;
        self.bytes = self.bytes.saturating_add(file.text.len());
        if self.bytes > MAX_BYTES {
            self.diagnostics.extend(was_within_limit.then(|| too_large(&file.name)));
            return;
        }
        // Files that were joined with `cat` keep a byte-order mark each.
        if file.text.contains('\u{feff}') {
            file.text = file.text.trim_start_matches('\u{feff}').replace("\n\u{feff}", "\n");
        }
        let parsed = yaml::parse(&file, &mut self.budget);
        if parsed.documents.is_empty() && parsed.diagnostics.is_empty() {
            let help =
                "Put a Cluster or an OpsRequest in it. If a command wrote it, check that the command worked.";
            let mut empty =
                Diagnostic::new(Code::EMPTY_INPUT, format!("{} is empty", quoted(&file.name)), help);
            empty.source = Some(spans::Span::START.in_file(&file.name));
            self.diagnostics.push(empty.with_severity(Severity::Warning));
        }
        self.diagnostics.extend(parsed.diagnostics);
        self.files.push(file);
        for (value, spans) in parsed.documents {
            self.add_document(value, Some((self.files.len() - 1, spans)));
        }
    }

    /// Takes one more object, or a list of them.
    pub fn add_value(&mut self, value: Value) {
        self.add_document(value, None);
    }

    /// Puts the objects so far that name no namespace in this one, as `kubectl --namespace` does.
    pub fn set_default_namespace(&mut self, namespace: &str) {
        for Document { value, .. } in &mut self.documents {
            let is_namespaced = Kind::of(value).is_some_and(|kind| !kind.is_cluster_wide());
            let own = &value["metadata"]["namespace"];
            if is_namespaced
                && (own.is_null() || own == "")
                && let Some(metadata) = value.get_mut("metadata").and_then(Value::as_object_mut)
            {
                metadata.insert("namespace".into(), namespace.into());
            }
        }
        self.objects = self.documents.iter().map(|document| &document.value).collect();
    }

    /// Records something about the input as a whole, such as a file that could not be opened.
    pub fn add_diagnostic(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    pub(crate) fn take_diagnostics(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.diagnostics)
    }

    /// Takes over another input's texts and objects, and returns their indices. `index_only` must follow.
    pub(crate) fn append(&mut self, other: Input) -> std::ops::Range<usize> {
        let start = self.documents.len();
        for mut document in other.documents {
            document.origin.iter_mut().for_each(|(file, _)| *file += self.files.len());
            self.documents.push(document);
        }
        self.files.extend(other.files);
        start..self.documents.len()
    }

    /// A clone that indexes the objects again, which takes far less code than cloning every view.
    #[cfg(feature = "wasm")]
    pub(crate) fn copy(&self) -> Self {
        Self {
            files: self.files.clone(),
            documents: self.documents.clone(),
            objects: self.documents.iter().map(|document| &document.value).collect(),
            diagnostics: self.diagnostics.clone(),
            ..*self
        }
    }

    /// Has `objects` read only the marked documents.
    pub(crate) fn index_only(&mut self, is_marked: &[bool]) {
        let documents = self.documents.iter().zip(is_marked);
        self.objects = documents
            .map(|(document, is_marked)| if *is_marked { &document.value } else { &Value::Null })
            .collect();
    }

    fn add_document(&mut self, mut value: Value, mut origin: Option<(usize, Spans)>) {
        let item_kind = value["kind"].as_str().and_then(|kind| kind.strip_suffix("List")).map(str::to_owned);
        let has_items = value.get("items").is_some_and(|items| items.is_array() || items.is_null());
        let mut inherited = Vec::new();
        // kubectl opens whatever has items, however its kind is spelt.
        if (item_kind.is_some() && has_items) || is_named(&value["items"][0]) {
            if let Some(kind) = item_kind.filter(|kind| !kind.is_empty()) {
                // The API server leaves both out of the items of a typed list.
                inherited = vec![("apiVersion", value["apiVersion"].clone()), ("kind", kind.into())];
            }
            origin = origin.map(|(file, spans)| (file, spans.into_field(&value, "items")));
            value = value["items"].take();
        }
        match value {
            Value::Null => {}
            Value::Array(items) => {
                let mut origins = origin.map(|(file, spans)| (file, spans.children.into_vec().into_iter()));
                for mut item in items {
                    for (key, default) in &inherited {
                        if item.is_object() && is_unset(&item[key]) {
                            item[key] = default.clone();
                        }
                    }
                    let origin = origins.as_mut().and_then(|(file, spans)| Some((*file, spans.next()?)));
                    self.add_document(item, origin);
                }
            }
            value => {
                let index = self.documents.len();
                // Of a list's items that all lack their type, the first speaks for the rest.
                let is_untyped = |value: &Value| missing_type(value).is_some();
                let is_said =
                    is_untyped(&value) && self.documents.last().is_some_and(|last| is_untyped(&last.value));
                let ignored = why_ignored(&value).filter(|_| !is_said && self.diagnostics.len() < 100);
                self.objects.add(&value, Some(index));
                self.documents.push(Document { value, origin });
                if let Some(mut ignored) = ignored {
                    ignored.document = Some(index);
                    self.locate(std::slice::from_mut(&mut ignored));
                    self.diagnostics.push(ignored);
                }
            }
        }
    }

    /// The texts, without byte-order marks.
    pub fn files(&self) -> &[File] {
        &self.files
    }

    /// Every object, of whatever kind.
    pub fn documents(&self) -> &[Document] {
        &self.documents
    }

    /// The object with that index, or null.
    pub fn object(&self, document: Option<usize>) -> &Value {
        document
            .and_then(|document| self.documents.get(document))
            .map_or(&Value::Null, |document| &document.value)
    }

    /// The objects that bear on a plan.
    pub fn objects(&self) -> &Objects {
        &self.objects
    }

    /// What was wrong with the text.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Whether all of it could be read.
    pub fn is_readable(&self) -> bool {
        !has_errors(&self.diagnostics)
    }

    /// Where a field of a document stands, or its nearest parent that is there.
    pub fn source(&self, document: usize, path: &str) -> Option<Source> {
        self.find(document, path, false)
    }

    /// Gives each diagnostic that names a document its position.
    pub fn locate(&self, diagnostics: &mut [Diagnostic]) {
        for diagnostic in diagnostics.iter_mut().filter(|diagnostic| diagnostic.source.is_none()) {
            let is_about_key = diagnostic.code == Code::UNKNOWN_FIELD;
            diagnostic.source =
                diagnostic.document.and_then(|document| self.find(document, &diagnostic.path, is_about_key));
        }
    }

    fn find(&self, document: usize, path: &str, wants_key: bool) -> Option<Source> {
        let document = self.documents.get(document)?;
        let (file, spans) = document.origin.as_ref()?;
        Some(spans.find(&document.value, path, wants_key).in_file(&self.files[*file].name))
    }
}

/// Reads one JSON value quickly, without positions but within the input's limits.
///
/// # Errors
/// It is not JSON, or is past a limit.
pub fn parse_json(text: &str) -> Result<Value, Box<Diagnostic>> {
    // Every key and value but the first follows one of these marks, so few of them prove the text small enough.
    let is_small =
        text.len() < MAX_NODES || text.bytes().filter(|byte| b",:[{".contains(byte)).count() < MAX_NODES;
    if let Some(Ok(value)) = is_small.then(|| text.parse()) {
        return Ok(value);
    }
    let mut parsed = yaml::parse(&File::new(Input::UNNAMED, text), &mut yaml::InputBudget::default());
    match parsed.diagnostics.pop().filter(Diagnostic::is_error) {
        Some(error) => Err(Box::new(Diagnostic { source: None, ..error })),
        None => Ok(parsed.documents.pop().map_or(Value::Null, |(value, _)| value)),
    }
}

/// The refusal of input past `MAX_BYTES`, for callers that notice before reading it all.
pub fn too_large(file: &str) -> Diagnostic {
    Diagnostic::new(
        Code::INPUT_TOO_LARGE,
        format!("{} takes the input past the limit of 64 MiB", quoted(file)),
        "Give only the Cluster and the objects that belong to it.",
    )
}

fn is_unset(field: &Value) -> bool {
    field.is_null() || field == ""
}

fn is_named(object: &Value) -> bool {
    object["metadata"]["name"].is_string()
}

/// What a named object lacks of its type.
fn missing_type(value: &Value) -> Option<&'static str> {
    match (is_unset(&value["apiVersion"]), is_unset(&value["kind"])) {
        _ if !is_named(value) => None,
        (true, true) => Some("`apiVersion` and `kind`"),
        (true, false) => Some("`apiVersion`"),
        (false, true) => Some("`kind`"),
        (false, false) => None,
    }
}

/// Other kinds are passed over in silence, but a near miss is most likely a mistake.
fn why_ignored(value: &Value) -> Option<Diagnostic> {
    let ignored = |path: &str, message: String, help: String| {
        Some(Diagnostic::new(Code::OBJECT_IGNORED, message, help).at(None, path))
    };
    if !value.is_object() {
        let help = "Give YAML or JSON manifests, as `kubectl get -o yaml` prints them.";
        return ignored("", "this document is not a Kubernetes object, so it is ignored".into(), help.into());
    }
    if Kind::of(value).is_some() {
        return None;
    }
    if let Some(missing) = missing_type(value) {
        let message =
            format!("this object lacks {missing}, so it is ignored, as are any like it that follow");
        let help = "Give each object `apiVersion` and `kind`. The items of a list such as `PodList` have \
                    neither, so give the whole list, with its own.";
        return ignored("", message, help.into());
    }
    let api_version = value["apiVersion"].as_str().unwrap_or_default();
    let kind = value["kind"].as_str().unwrap_or_default();
    let has_our_fields =
        ["componentSpecs", "horizontalScaling"].iter().any(|key| value["spec"].get(key).is_some());
    if kind != "OpsRequest" && !has_our_fields {
        return None;
    }
    if !api_version.contains(".kubeblocks.io/") {
        let help =
            "A Cluster is `apps.kubeblocks.io/v1` and an OpsRequest `operations.kubeblocks.io/v1alpha1`.";
        let message = format!("this object's `apiVersion` is {}, so it is ignored", value["apiVersion"]);
        return ignored("apiVersion", message, help.into());
    }
    let meant =
        nearest(kind, ["Cluster", "OpsRequest"]).or(kind.is_empty().then_some("Cluster` or `OpsRequest"))?;
    ignored(
        "kind",
        format!("this object's `kind` is {}, so it is ignored", value["kind"]),
        format!("Did you mean `{meant}`?"),
    )
}
