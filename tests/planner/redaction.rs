//! What `redact` lets out, and that it is enough for the same plan.

use podplan::api::Kind;
use podplan::input::redact_object;
use podplan::{Input, Options};
use serde_json::{Value, json};

use crate::fixtures::*;
use crate::support::repository;

fn redacted(text: &str) -> String {
    podplan::redact(&Input::from_text(text)).text
}

/// The reported situations and the examples, each as one input.
fn samples() -> Vec<Input> {
    sample_texts().into_iter().map(Input::from_text).collect()
}

pub fn sample_texts() -> Vec<String> {
    let entries = |folder| std::fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let text = |path: &std::path::PathBuf| std::fs::read_to_string(path).unwrap();
    let reports = entries(repository("tests/data/reports"))
        .filter(|path| path.extension().is_some_and(|extension| extension == "yaml"))
        .map(|path| text(&path));
    let examples = entries(repository("examples/manifests")).filter(|path| path.is_dir()).map(|folder| {
        let mut files: Vec<_> = entries(folder).collect();
        files.sort();
        files.iter().map(text).collect::<Vec<_>>().join("\n---\n")
    });
    reports.chain(examples).collect()
}

/// The JSON pointer of every value within one.
pub fn pointers(value: &Value, own: String) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Object(fields) => fields.iter().map(|(key, value)| (key.replace('/', "~1"), value)).collect(),
        Value::Array(items) => {
            items.iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect()
        }
        _ => Vec::new(),
    };
    let below = children.into_iter().flat_map(|(key, child)| pointers(child, format!("{own}/{key}")));
    below.chain([own.clone()]).collect()
}

#[test]
fn redaction_leaves_out_all_that_no_plan_reads() {
    let text = [
        cluster("replicas: 2, env: [{name: PASSWORD, value: hunter2}], annotations: {token: hunter2}"),
        object("v1", "Secret", "name: login", "stringData: {password: hunter2}"),
        definition(
            "db",
            "lifecycleActions: {memberLeave: {exec: {command: [hunter2]}}}, vars: [{value: hunter2}]",
        ),
        request(
            "scaleOut: {newInstances: [{name: a, env: [{value: hunter2}]}], fromBackup: {name: b, restoreEnv: [{value: hunter2}]}}",
        ),
        request("scaleOut: {instances: [{name: a, replicaChanges: 1, env: [{value: hunter2}]}, hunter2]}"),
        cluster("replicas: [hunter2], resources: {env: [hunter2], limits: {hunter2: 1}, requests: hunter2}"),
        "# hunter2\n".into(),
    ];
    let redacted = podplan::redact(&Input::from_text(text.concat()));
    assert!(
        !redacted.text.contains("hunter2") && redacted.text.contains("memberLeave: {}"),
        "{}",
        redacted.text
    );
    assert_eq!(redacted.left_out, ["Secret/login"]);
}

#[test]
fn no_field_lets_a_mapping_or_a_sentence_out() {
    let secrets = [
        json!({"env": [{"name": "PASSWORD", "value": "hunter2"}], "DB_hunter2": {}}),
        json!([{"env": {"PASSWORD": "hunter2"}}, [{"value": "hunter2"}]]),
        json!("20Gi PASSWORD=hunter2"),
        json!(r#"[{"name": "a", "password": "hunter2"}, "the password is hunter2"]"#),
    ];
    let mut tried = std::collections::BTreeSet::new();
    for input in samples() {
        for object in input.documents().iter().filter_map(|document| redact_object(&document.value)) {
            for pointer in pointers(&object, String::new()) {
                if !tried.insert(format!("{}{pointer}", object["kind"])) {
                    continue;
                }
                for secret in &secrets {
                    let mut object = object.clone();
                    *object.pointer_mut(&pointer).unwrap() = secret.clone();
                    let kept = redact_object(&object).unwrap_or_default().to_string();
                    let takes_text =
                        ["restorePointInTime", "voters"].iter().any(|key| pointer.ends_with(key));
                    assert!(
                        !kept.contains("hunter2") || (takes_text && secret.is_string()),
                        "{pointer}: {kept}"
                    );
                }
            }
        }
    }
    assert!(tried.len() > 200, "{}", tried.len());
}

#[test]
fn a_message_is_kept_only_where_it_is_state() {
    let set = object(
        "workloads.kubeblocks.io/v1",
        "InstanceSet",
        "name: demo-db",
        r#"status: {conditions: [{type: InstanceReady, message: '["demo-db-1"]'}, {type: InstanceFailure, message: hunter2}]}"#,
    );
    let request = object(
        "operations.kubeblocks.io/v1alpha1",
        "OpsRequest",
        "name: add",
        "status: {components: {db: {message: hunter2}, log: {message: Restore Data Completed}}}",
    );
    let kept = redacted(&(set + &request));
    assert!(!kept.contains("hunter2"), "{kept}");
    assert!(kept.contains("demo-db-1") && kept.contains("Restore Data Completed"), "{kept}");
}

#[test]
fn redacted_objects_give_the_same_plans() {
    let plans = |objects: Vec<Value>| {
        serde_json::to_value(podplan::plan(&Input::from_values(objects), &Options::default()).plans).unwrap()
    };
    for input in samples() {
        let known =
            || input.documents().iter().map(|found| &found.value).filter(|value| Kind::of(value).is_some());
        assert_eq!(plans(known().filter_map(redact_object).collect()), plans(known().cloned().collect()));
    }
}

#[test]
fn every_kind_has_its_leaves() {
    for kind in Kind::ALL {
        let objects = ["v1", "apps.kubeblocks.io/v1", "storage.k8s.io/v1"]
            .map(|api| json!({"apiVersion": api, "kind": kind.as_str()}));
        assert!(objects.iter().any(|object| redact_object(object).is_some()), "{kind:?}");
    }
}
