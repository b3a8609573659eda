//! Whether KubeBlocks accepts a Cluster or an OpsRequest as it is written, on create and on update.
//!
//! Two kinds of rule apply: those of the API server, from each release's tables, and those that the
//! operator applies to what is stored. Several releases share each `apiVersion`, so unless one is named,
//! only what none of them would store is an error.

mod api_server;
mod counts;
mod fields;
mod legacy;
mod operator;
mod pattern;
mod releases;
mod report;
mod rule;
mod stored;
mod tables;
mod walk;

use serde_json::Value;

pub use report::{
    CheckedObject, Operation, Release, ValidateOptions, ValidateOptions as Options, Validation,
};
pub(crate) use stored::{assumed_release, certain_refusals, store};

use crate::api::{ApiVersion, Faults, Index, Kind, Objects, is_stored};
use crate::derived::{Catalog, name_of, namespace_of, text};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Policy, Severity, has_errors};
use crate::input::Input;

/// Checks every Cluster and OpsRequest in the input. A later object of the same name is an update.
///
/// ```
/// let input = podplan::Input::from_text(
///     "{apiVersion: apps.kubeblocks.io/v1, kind: Cluster, metadata: {name: shop}, spec: {terminationPolicy: Halt}}",
/// );
/// let report = podplan::validate::schema::validate(&input, &Default::default());
/// assert!(!report.ok);
/// assert_eq!(report.diagnostics[0].path, "spec.terminationPolicy");
/// ```
pub fn validate(input: &Input, options: &ValidateOptions) -> Validation {
    let mut diagnostics = input.diagnostics().to_vec();
    let policy = Policy::new(&options.deny, &options.allow).unwrap_or_else(|fault| {
        diagnostics.push(*fault);
        Policy::default()
    });
    let mut checked = Vec::new();
    if !has_errors(&diagnostics) {
        checked = check_all(input, options);
        if checked.is_empty() {
            let help = "Give at least one of them with a `kubeblocks.io` `apiVersion`.";
            diagnostics.push(Diagnostic::new(
                Code::EMPTY_INPUT,
                "the input holds no Cluster or OpsRequest",
                help,
            ));
        }
    }
    policy.apply(&mut diagnostics);
    let mut objects = Vec::new();
    for (mut object, mut found) in checked {
        policy.apply(&mut found);
        object.ok = !has_errors(&found);
        object.findings = (diagnostics.len()..).take(found.len()).collect();
        diagnostics.append(&mut found);
        objects.push(object);
    }
    input.locate(&mut diagnostics);
    Validation { version: 1, ok: !has_errors(&diagnostics), diagnostics, objects }
}

/// Checks one Cluster or OpsRequest, as an update if `old` is given. Other kinds have no faults.
///
/// `objects` supplies definitions and InstanceSets. As in the API server, a fault that `old` has
/// too does not refuse the update: it comes back as a warning. `deny` and `allow` are left to the caller.
pub fn check_object(
    new: &Value,
    old: Option<&Value>,
    objects: &Objects,
    options: &ValidateOptions,
) -> Vec<Diagnostic> {
    let context = Context { catalog: Catalog::default(), objects, options };
    let mut found = context.check(new, old, None).diagnostics;
    if let Some(old) = old.filter(|_| has_errors(&found)) {
        let inherited = context.check(old, None, None).diagnostics;
        for fault in found.iter_mut().filter(|fault| fault.is_error() && inherited.contains(fault)) {
            fault.severity = Severity::Warning;
        }
    }
    found
}

/// A Cluster or OpsRequest with the defaults that the API server fills in. Every field is kept.
/// Without a `release`, it gets those of the release that it fits best.
pub fn with_defaults(object: &Value, release: Option<Release>) -> Value {
    api_server::review(object, None, release.map(Into::into), None).stored
}

/// What rules may consult beyond the object itself.
struct Context<'a> {
    catalog: Catalog<'a>,
    objects: &'a Objects,
    options: &'a ValidateOptions,
}

impl Context<'_> {
    fn check(&self, object: &Value, old: Option<&Value>, document: Option<usize>) -> api_server::Review {
        let old = old.filter(|old| old["apiVersion"] == object["apiVersion"]);
        let mut review = api_server::review(object, old, self.options.release.map(Into::into), document);
        let faults = Faults::new(document);
        let root = faults.root(&review.stored);
        if review.is_admitted {
            operator::check_alone(&root);
        }
        if review.is_admitted && Kind::of(object) == Some(Kind::Cluster) && root.get("spec").is_set() {
            operator::check_deletion(&root);
            match ApiVersion::of(object) {
                ApiVersion::Older => legacy::check(&root, old, self),
                ApiVersion::Current => operator::check_topology(&root.get("spec"), self),
            }
            let mut kept = review.stored.clone();
            review.tag.inspect(|tag| fields::prune(&mut kept, &tables::CLUSTER, *tag));
            review.diagnostics.extend(counts::check(&kept, document, self));
        }
        review.diagnostics.extend(operator::findings(&faults));
        review
    }

    /// Says that a definition is not in the input. Where others of its kind are, that is suspicious.
    fn not_supplied(&self, kind: &'static str, name: &str) -> Diagnostic {
        let supplied = self.catalog.names(kind);
        if supplied.is_empty() {
            let message =
                format!("{kind} {} was not supplied, so the Cluster is not held against it", quoted(name));
            return Diagnostic::new(Code::UNCHECKED, message, format!("Supply the {kind}."));
        }
        let near = crate::diagnostic::wording::did_you_mean(name, supplied);
        let message = format!("{kind} {} is not among those supplied", quoted(name));
        Diagnostic::new(
            Code::UNKNOWN_DEFINITION,
            message,
            format!("{near}Correct the name, or supply the {kind}."),
        )
    }
}

/// Checks each object against the last accepted one of its name, and lists them in input order.
fn check_all(input: &Input, options: &ValidateOptions) -> Vec<(CheckedObject, Vec<Diagnostic>)> {
    let context = Context { catalog: Catalog::new(input), objects: input.objects(), options };
    let documents = input.documents();
    let mut versions = Versions::default();
    let mut checked: Vec<Option<_>> = documents.iter().map(|_| None).collect();
    // What came from an API server is the present state, wherever it stands.
    for wants_stored in [true, false] {
        for (index, object) in documents.iter().map(|document| &document.value).enumerate() {
            if is_stored(object) != wants_stored
                || !matches!(Kind::of(object), Some(Kind::Cluster | Kind::OpsRequest))
            {
                continue;
            }
            let latest = versions.latest(object, index);
            let old = (*latest != index).then(|| &documents[*latest].value);
            let review = context.check(object, old, Some(index));
            if review.is_admitted && !options.each {
                *latest = index;
            }
            let summary = CheckedObject {
                api_version: text(&object["apiVersion"]).to_owned(),
                kind: text(&object["kind"]).to_owned(),
                name: object["metadata"]["name"]
                    .as_str()
                    .unwrap_or(text(&object["metadata"]["generateName"]))
                    .to_owned(),
                namespace: namespace_of(object).map(str::to_owned),
                operation: if old.is_some() { Operation::Update } else { Operation::Create },
                ok: true,
                admitted: review.is_admitted,
                findings: Vec::new(),
                source: input.source(index, ""),
                with_defaults: options.defaults.then_some(review.stored),
            };
            checked[index] = Some((summary, review.diagnostics));
        }
    }
    checked.into_iter().flatten().collect()
}

/// The document that holds the latest version of each object.
#[derive(Default)]
struct Versions {
    slots: Index<usize>,
    latest: Vec<usize>,
}

impl Versions {
    /// The latest version so far, which for a new object is `document` itself.
    fn latest(&mut self, object: &Value, document: usize) -> &mut usize {
        let (key, namespace) = ([text(&object["kind"]), "/", name_of(object)].concat(), namespace_of(object));
        // Each object with a generated name is a new one.
        let known =
            if name_of(object).is_empty() { None } else { self.slots.first(&key, namespace).copied() };
        let slot = known.unwrap_or(self.latest.len());
        if known.is_none() {
            self.latest.push(document);
            self.slots.add(&key, namespace, slot);
        }
        &mut self.latest[slot]
    }
}
