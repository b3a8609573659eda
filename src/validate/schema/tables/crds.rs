//! Holds the tables against KubeBlocks' CRDs, field by field. `PODPLAN_CRDS` names another folder of
//! `crds-<release>` folders, such as those of other tags.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::*;
use crate::api::items;

/// What is said of each path.
type Outline = BTreeMap<String, Value>;

fn outline_table(rule: &Rule, path: String, tag: Releases, outline: &mut Outline) {
    let mut facts = match rule.shape {
        Shape::Anything => json!({}),
        Shape::Flag => json!({"type": "boolean"}),
        Shape::Integer { least, most, .. } => json!({"type": "integer", "minimum": least, "maximum": most}),
        Shape::Text { longest, .. } => json!({"type": "string", "maxLength": longest}),
        Shape::Choice(choices) => json!({"type": "string", "enum": choices}),
        Shape::Quantity | Shape::IntegerOrText => json!({"x-kubernetes-int-or-string": true}),
        Shape::List { item, fewest, most, .. } => {
            outline_table(item, format!("{path}[]"), tag, outline);
            json!({"type": "array", "minItems": (fewest > 0).then_some(fewest), "maxItems": most})
        }
        Shape::Map(value) => {
            outline_table(value, format!("{path}.*"), tag, outline);
            json!({"type": "object"})
        }
        Shape::Mapping(_) => json!({"type": "object"}),
    };
    for (key, field) in rule.fields(tag) {
        assert!(!outline.contains_key(&format!("{path}.{key}")), "{path}.{key} has two rules");
        outline_table(field, format!("{path}.{key}"), tag, outline);
    }
    facts["default"] = rule.default_value().into();
    outline.insert(path, comparable(&facts, rule.is_needed_in(tag)));
}

fn outline_crd(schema: &Value, path: String, is_required: bool, outline: &mut Outline) {
    for (key, field) in schema["properties"].as_object().into_iter().flatten() {
        let is_required = items(&schema["required"]).iter().any(|name| name == key);
        outline_crd(field, format!("{path}.{key}"), is_required, outline);
    }
    for (key, step) in [("items", "[]"), ("additionalProperties", ".*")] {
        if schema[key].is_object() {
            outline_crd(&schema[key], format!("{path}{step}"), false, outline);
        }
    }
    outline.insert(path, comparable(schema, is_required));
}

fn comparable(schema: &Value, is_required: bool) -> Value {
    let keys = [
        "type",
        "x-kubernetes-int-or-string",
        "default",
        "minimum",
        "maximum",
        "maxLength",
        "minItems",
        "maxItems",
    ];
    let mut facts: Value =
        keys.iter().filter(|key| !schema[key].is_null()).map(|key| (*key, schema[key].clone())).collect();
    let choices = schema.get("enum").unwrap_or(&schema["allOf"][0]["enum"]);
    let mut choices: Vec<_> = items(choices).iter().map(Value::as_str).collect();
    choices.sort_unstable();
    if !choices.is_empty() {
        facts["enum"] = json!(choices);
    }
    if is_required && schema["default"].is_null() {
        facts["required"] = true.into();
    }
    facts
}

fn differences(file: &Path, table: &Rule, tag: Releases) -> Vec<String> {
    let input = crate::Input::from_text(std::fs::read_to_string(file).unwrap());
    let versions = items(&input.documents()[0].value["spec"]["versions"]);
    let version = versions.iter().find(|version| version["storage"] == true).unwrap();
    let (mut theirs, mut ours) = (Outline::new(), Outline::new());
    outline_crd(
        &version["schema"]["openAPIV3Schema"]["properties"]["spec"],
        "spec".into(),
        false,
        &mut theirs,
    );
    outline_table(table.field("spec", tag).unwrap(), "spec".into(), tag, &mut ours);
    assert!(theirs.len() > 100);
    let paths = theirs.keys().chain(ours.keys().filter(|path| !theirs.contains_key(*path)));
    let describe = |path: &String| {
        let (theirs, ours) = (json!(theirs.get(path)), json!(ours.get(path)));
        (theirs != ours)
            .then(|| format!("{} {path}: the CRD has {theirs}, the table {ours}", release_of(tag)))
    };
    paths.filter_map(describe).collect()
}

#[test]
fn each_release_has_the_fields_types_bounds_and_defaults_of_its_crds() {
    let shared = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/kubeblocks");
    let Ok(folders) = std::env::var_os("PODPLAN_CRDS").map_or_else(shared, PathBuf::from).read_dir() else {
        assert!(std::env::var_os("CI").is_none(), "../shared/kubeblocks is needed when CI is set");
        return eprintln!("skipped: ../shared/kubeblocks is absent");
    };
    let mut found = Vec::new();
    for folder in folders.map(Result::unwrap) {
        let name = folder.file_name().into_string().unwrap();
        let Some(suffix) = name.strip_prefix("crds") else { continue };
        let tag = tag_of(suffix.strip_prefix('-').unwrap_or("main").parse().unwrap());
        for file in folder.path().read_dir().unwrap().map(|file| file.unwrap().path()) {
            for (ending, table) in [("_clusters.yaml", &CLUSTER), ("_opsrequests.yaml", &REQUEST)] {
                if file.to_string_lossy().ends_with(ending) {
                    found.push(differences(&file, table, tag));
                }
            }
        }
    }
    assert!(!found.is_empty());
    assert!(found.concat().is_empty(), "{}", found.concat().join("\n"));
}
