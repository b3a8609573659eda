//! What Kubernetes asks of every object's `metadata`.

use super::*;
use crate::api::Field;
use crate::diagnostic::Code;
use crate::validate::schema::pattern::is_qualified_name;

const MOST_ANNOTATION_BYTES: usize = 256 * 1024;
const LABEL_VALUE: Rule = matching(Pattern::LabelValue, 63);

pub(super) const METADATA: Rule = mapping! {
    name: TEXT,
    generateName: matching(Pattern::SubdomainStart, 253),
    namespace: TEXT,
    labels: Rule::of(Shape::Map(&LABEL_VALUE)).also(check_labels),
    annotations: TEXT_MAP.also(check_annotations),
    finalizers: TEXTS,
    uid: TEXT, resourceVersion: TEXT, generation: LONG, selfLink: TEXT,
    creationTimestamp: TEXT, deletionTimestamp: TEXT, deletionGracePeriodSeconds: LONG,
    ownerReferences: ANYTHING, managedFields: ANYTHING,
}
.required()
.also(check_names);

/// An empty name or namespace counts as absent.
fn check_names(metadata: &Field, release: Releases) {
    let is_given = |key| metadata.get(key).is_set() && metadata.value()[key] != "";
    if !is_given("name") && !is_given("generateName") {
        metadata.get("name").report(Code::MISSING_FIELD, "is required", "Add `name`, or `generateName`.");
    }
    for (key, rule) in
        [("name", matching(Pattern::Subdomain, 253)), ("namespace", matching(Pattern::Namespace, 63))]
    {
        if is_given(key) && metadata.value()[key].is_string() {
            crate::validate::schema::walk::check(&metadata.get(key), &rule, release);
        }
    }
}

fn check_labels(labels: &Field, _: Releases) {
    check_keys(labels, is_qualified_name);
}

fn check_annotations(annotations: &Field, _: Releases) {
    check_keys(annotations, |key| is_qualified_name(&key.to_ascii_lowercase()));
    let sizes =
        annotations.entries().map(|(key, field)| key.len() + field.value().as_str().map_or(0, str::len));
    if sizes.sum::<usize>() > MOST_ANNOTATION_BYTES {
        annotations.report(Code::INVALID_VALUE, "hold more than 256 KiB", "Remove or shorten the largest.");
    }
}

fn check_keys(map: &Field, is_valid: fn(&str) -> bool) {
    for (_, field) in map.entries().filter(|(key, _)| !is_valid(key)) {
        let help =
            "Use up to 63 letters, digits, dots, dashes and underscores, after an optional domain and `/`.";
        field.report(Code::INVALID_VALUE, "has a key that Kubernetes does not allow", help);
    }
}
