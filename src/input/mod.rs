//! From text to objects, with the position of every field, and back.

mod breaks;
mod emit;
mod json;
mod lean;
mod passage;
mod redact;
mod scalar;
mod skim;
mod spans;
mod syntax;
mod yaml;

use std::sync::OnceLock;

use serde_json::Value;

use crate::api::{Kind, Objects};
use crate::diagnostic::wording::{nearest, quoted};
use crate::diagnostic::{Code, Diagnostic, Severity, Source, has_errors};
pub use emit::{to_yaml, to_yaml_comment};
pub use lean::make_lean;
use passage::Passage;
pub(crate) use redact::is_redacted;
pub use redact::{Redacted, redact, redact_object};
use skim::Skimmed;
use spans::Spans;

/// The most text that one input may hold.
pub const MAX_BYTES: usize = 64 * 1024 * 1024;
/// The same for texts that are read with `Input::add_lean_file`.
pub const MAX_LEAN_BYTES: usize = 256 * 1024 * 1024;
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
    origin: Option<(usize, Positions)>,
}

#[derive(Clone, Debug)]
enum Positions {
    Known(Spans),
    Unread(Passage),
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
    /// The most keys and values that one file holds, and its index.
    heaviest: (usize, usize),
    /// Whether a limit is passed, after which nothing more is read.
    is_full: bool,
    /// The files that lost fields while they were parsed, and their full reading once it is needed.
    cut_files: Vec<(usize, OnceLock<Input>)>,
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
    pub fn add_file(&mut self, file: File) {
        if let Some(file) = self.admit(file, MAX_BYTES) {
            self.parse(file, None);
        }
    }

    /// Reads one more text, which may be the export of a whole cluster. Every answer is the same as after
    /// `add_file`, but `documents` holds only [what is read](make_lean) of other objects than Clusters and
    /// requests. `on_progress` is told now and then how many bytes are done.
    pub fn add_lean_file(&mut self, file: File, on_progress: &dyn Fn(usize)) {
        let Some(file) = self.admit(file, MAX_LEAN_BYTES) else { return };
        match skim::skim(&file.text, self.budget.nodes, on_progress) {
            Skimmed::Unusual => {
                self.cut_files.push((self.files.len(), OnceLock::new()));
                self.parse(file, Some(lean::cut));
            }
            Skimmed::TooLarge => self.refuse_nodes(&file, self.budget.nodes, too_many_nodes(&file.name)),
            Skimmed::Objects(objects, nodes) => {
                self.budget.nodes += nodes;
                let index = self.keep_file(file, nodes);
                for (value, passage) in objects {
                    self.add_object(value, Some((index, Positions::Unread(passage))));
                }
            }
        }
    }

    /// The file without byte-order marks, unless the input is past a limit.
    fn admit(&mut self, mut file: File, most_bytes: usize) -> Option<File> {
        if self.is_full {
            return None;
        }
        self.bytes = self.bytes.saturating_add(file.text.len());
        if self.bytes > most_bytes {
            let largest = self.files.iter().chain([&file]).max_by_key(|file| file.text.len());
            self.diagnostics.push(past_limit(&largest?.name, most_bytes));
            self.is_full = true;
            return None;
        }
        // Files that were joined with `cat` keep a byte-order mark each.
        if file.text.contains('\u{feff}') {
            file.text = file.text.trim_start_matches('\u{feff}').replace("\n\u{feff}", "\n");
        }
        Some(file)
    }

    fn keep_file(&mut self, file: File, nodes: usize) -> usize {
        self.heaviest = self.heaviest.max((nodes, self.files.len()));
        self.files.push(file);
        self.files.len() - 1
    }

    /// A small file that only fills what a large one has left is not at fault. `earlier` were held before it.
    fn refuse_nodes(&mut self, file: &File, earlier: usize, refusal: Diagnostic) {
        let (nodes, index) = self.heaviest;
        let is_worse = |other: &&File| nodes + earlier > MAX_NODES && other.text.len() > file.text.len();
        self.diagnostics.push(
            self.files.get(index).filter(is_worse).map_or(refusal, |other| too_many_nodes(&other.name)),
        );
        self.is_full = true;
    }

    fn parse(&mut self, file: File, cut: Option<yaml::Cut>) {
        let earlier = self.budget.nodes;
        let mut parsed = yaml::parse(&file, &mut self.budget, cut);
        let nodes = self.budget.nodes - earlier;
        if let Some(refusal) = parsed.diagnostics.pop_if(|fault| fault.code == Code::INPUT_TOO_LARGE) {
            self.refuse_nodes(&file, earlier, refusal);
            return self.files.push(file);
        }
        if parsed.documents.is_empty() && parsed.diagnostics.is_empty() {
            let help =
                "Put a Cluster or an OpsRequest in it. If a command wrote it, check that the command worked.";
            let mut empty =
                Diagnostic::new(Code::EMPTY_INPUT, format!("{} is empty", quoted(&file.name)), help);
            empty.source = Some(spans::Span::START.in_file(&file.name));
            self.diagnostics.push(empty.with_severity(Severity::Warning));
        }
        self.diagnostics.extend(parsed.diagnostics);
        let index = self.keep_file(file, nodes);
        for (value, spans) in parsed.documents {
            self.add_document(value, Some((index, spans)));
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
        self.cut_files
            .extend(other.cut_files.into_iter().map(|(file, whole)| (file + self.files.len(), whole)));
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
            cut_files: Vec::new(),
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
        let inherited = list_type(&value);
        // kubectl opens whatever has items, however its kind is spelt.
        if inherited.is_some() || is_named(&value["items"][0]) {
            origin = origin.map(|(file, spans)| (file, spans.into_field(&value, "items")));
            value = value["items"].take();
        }
        match value {
            Value::Null => {}
            Value::Array(items) => {
                let mut origins = origin.map(|(file, spans)| (file, spans.children.into_vec().into_iter()));
                for mut item in items {
                    inherit_type(&mut item, inherited.as_deref().unwrap_or_default());
                    let origin = origins.as_mut().and_then(|(file, spans)| Some((*file, spans.next()?)));
                    self.add_document(item, origin);
                }
            }
            value => self.add_object(value, origin.map(|(file, spans)| (file, Positions::Known(spans)))),
        }
    }

    fn add_object(&mut self, value: Value, origin: Option<(usize, Positions)>) {
        let index = self.documents.len();
        // Of a list's items that all lack their type, the first speaks for the rest.
        let is_untyped = |value: &Value| missing_type(value).is_some();
        let is_said = is_untyped(&value) && self.documents.last().is_some_and(|last| is_untyped(&last.value));
        let ignored = why_ignored(&value).filter(|_| !is_said && self.diagnostics.len() < 100);
        self.objects.add(&value, Some(index));
        self.documents.push(Document { value, origin });
        if let Some(mut ignored) = ignored {
            ignored.document = Some(index);
            self.locate(std::slice::from_mut(&mut ignored));
            self.diagnostics.push(ignored);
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

    /// The same with the fields that a lean reading has left out, for which its text is read again.
    pub(crate) fn whole_object(&self, document: usize) -> &Value {
        let file_of = |document: &Document| document.origin.as_ref().map(|(file, _)| *file);
        let Some(kept) = self.documents.get(document) else { return &Value::Null };
        match (&kept.origin, self.cut_files.iter().find(|(file, _)| Some(*file) == file_of(kept))) {
            (Some((file, Positions::Unread(passage))), _) => &passage.read(&self.files[*file].text).0,
            (_, Some((file, whole))) => {
                let earlier = self.documents[..document].iter().filter(|other| file_of(other) == Some(*file));
                whole
                    .get_or_init(|| Self::from_files([self.files[*file].clone()]))
                    .object(Some(earlier.count()))
            }
            _ => &kept.value,
        }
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
        let (file, positions) = document.origin.as_ref()?;
        let file = &self.files[*file];
        let span = match positions {
            Positions::Known(spans) => spans.find(&document.value, path, wants_key),
            Positions::Unread(passage) => passage.find(&file.text, path, wants_key),
        };
        Some(span.in_file(&file.name))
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
    let mut parsed = yaml::parse(&File::new(Input::UNNAMED, text), &mut yaml::InputBudget::default(), None);
    match parsed.diagnostics.pop().filter(Diagnostic::is_error) {
        Some(error) => Err(Box::new(Diagnostic { source: None, ..error })),
        None => Ok(parsed.documents.pop().map_or(Value::Null, |(value, _)| value)),
    }
}

/// The refusal of input past `MAX_BYTES`, for callers that notice before reading it all.
pub fn too_large(file: &str) -> Diagnostic {
    past_limit(file, MAX_BYTES)
}

/// The same for any limit, such as `MAX_LEAN_BYTES`.
pub fn past_limit(file: &str, most_bytes: usize) -> Diagnostic {
    excess(file, &format!("{} MiB", most_bytes >> 20))
}

fn too_many_nodes(file: &str) -> Diagnostic {
    excess(file, &format!("{MAX_NODES} keys and values"))
}

fn excess(file: &str, limit: &str) -> Diagnostic {
    let message = format!("{} takes the input past the limit of {limit}", quoted(file));
    Diagnostic::new(
        Code::INPUT_TOO_LARGE,
        message,
        "Give fewer objects, such as those of one namespace or one Cluster.",
    )
}

/// What holding an object counts for. Even an empty one takes the memory of several values.
fn weight_of(object: &Value) -> usize {
    count_nodes(object).max(8)
}

fn count_nodes(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(count_nodes).sum::<usize>(),
        Value::Object(fields) => 1 + fields.values().map(|field| 1 + count_nodes(field)).sum::<usize>(),
        _ => 1,
    }
}

/// For a list, the fields that its items inherit. The API server leaves both out of those of a typed list.
fn list_type(value: &Value) -> Option<Vec<(&'static str, Value)>> {
    let kind = value["kind"].as_str()?.strip_suffix("List")?;
    value.get("items").filter(|items| items.is_array() || items.is_null())?;
    Some(if kind.is_empty() {
        Vec::new()
    } else {
        vec![("apiVersion", value["apiVersion"].clone()), ("kind", kind.into())]
    })
}

fn inherit_type(item: &mut Value, inherited: &[(&str, Value)]) {
    for (key, default) in inherited {
        if item.is_object() && is_unset(&item[key]) {
            item[key] = default.clone();
        }
    }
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
