//! A lean reading holds less than a full one, and gives the same answers.

use podplan::input::to_yaml;
use podplan::status::Timestamp;
use podplan::{Code, File, Input, Options};
use serde_json::{Value, json};

use crate::fixtures::*;
use crate::recordings::{input_of, recordings};
use crate::redaction::{pointers, sample_texts};

fn lean(files: &[(&str, &str)]) -> Input {
    let mut input = Input::default();
    files.iter().for_each(|(name, text)| input.add_lean_file(File::new(*name, *text), &|_| ()));
    input
}

fn readings(text: &str) -> [Input; 2] {
    [Input::from_files([File::new("input", text)]), lean(&[("input", text)])]
}

/// An alias sends a text to the full reader, which then has to cut it.
fn with_alias(text: &str) -> String {
    format!("{text}\n---\n{{apiVersion: v1, kind: Secret, a: &a 1, b: *a}}\n")
}

fn answers(input: &Input, options: &Options) -> Value {
    let mut simulation = podplan::simulate::SimulateOptions::default();
    (simulation.release, simulation.delete) = (options.release, options.delete.clone());
    let mut validation = podplan::validate::schema::Options::default();
    validation.defaults = true;
    json!([
        podplan::plan(input, options),
        podplan::audit(input, options),
        podplan::status(input, Timestamp::MAX, &Default::default()),
        podplan::validate(input, &validation),
        podplan::convert(input, &Default::default()),
        podplan::simulate(input, &simulation),
    ])
}

fn list(objects: &[Value]) -> Value {
    json!({"apiVersion": "v1", "items": objects, "kind": "List"})
}

#[test]
#[cfg_attr(debug_assertions, ignore = "slow unless optimised")]
fn every_recording_gets_the_same_plan() {
    for (index, recording) in recordings().iter().enumerate() {
        let (input, options) = input_of(recording);
        let objects: Vec<_> = input.documents().iter().map(|document| document.value.clone()).collect();
        let text = match index % 4 {
            0 => format!("{:#}", list(&objects)),
            1 => list(&objects).to_string(),
            2 => to_yaml(&list(&objects)),
            _ => with_alias(&to_yaml(&list(&objects))),
        };
        let [full, lean] = readings(&text);
        assert_eq!(podplan::plan(&lean, &options), podplan::plan(&full, &options), "{text}");
        if index % 25 == 0 {
            assert_eq!(answers(&lean, &options), answers(&full, &options), "{text}");
        }
    }
}

#[test]
#[cfg_attr(debug_assertions, ignore = "slow unless optimised")]
fn every_sample_gets_the_same_answers_from_every_command() {
    for text in sample_texts().iter().flat_map(|text| [with_alias(text), text.clone()]) {
        let [full, lean] = readings(&text);
        assert_eq!(answers(&lean, &Options::default()), answers(&full, &Options::default()), "{text}");
    }
}

fn path_of(pointer: &str) -> String {
    let step = |key: &str| {
        key.parse::<usize>()
            .map_or_else(|_| format!("[{}]", json!(key.replace("~1", "/"))), |index| format!("[{index}]"))
    };
    pointer.split('/').skip(1).map(step).collect()
}

#[test]
fn clusters_stay_whole_with_every_position_and_complaint_however_they_are_written() {
    let cluster = json!({"apiVersion": "apps.kubeblocks.io/v1", "kind": "Cluster",
        "metadata": {"name": "démo😀", "managedFields": [{"manager": "helm", "fieldsV1": {"f:spec": {}}}]},
        "spec": {"componentSpecs": [{"name": "db", "replicas": 3.0, "script": "a\n  b\n", "cpu": 0.5, "big": u64::MAX, "none": null}]}});
    let pod = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "😀"}, "spec": {"containers": [{"name": "a"}]}});
    let objects = [cluster.clone(), pod.clone(), cluster.clone()];
    let (block, compact) = (to_yaml(&list(&objects)), list(&objects).to_string());
    let indented: String = to_yaml(&json!(objects)).lines().map(|line| format!("    {line}\n")).collect();
    let texts = [
        format!("{:#}", list(&objects)),
        format!("{:#}", list(&objects)).replace("  ", "\t").replace('\n', "\r\n"),
        format!("\u{feff}{compact}{compact}\n {cluster}"),
        format!("{cluster}\n[{cluster}]"),
        format!("{cluster} null"),
        format!("[{cluster}, null, [{cluster}], 3]"),
        format!("---\n{cluster}\n---\n\n---\n  {pod}\n--- {cluster}\n"),
        format!("kind: List\nitems: [{pod},\n  {cluster}, {cluster}]"),
        format!("kind: List\nitems:\n{indented}# the end"),
        format!("# a comment {{\n{}...\n---\n{}", to_yaml(&cluster), to_yaml(&cluster)),
        block.replace('\n', "\r\n"),
        block.replace('\n', "\r"),
        block.replace("name: a", "name: a\n          name: b"),
        block.replace("name: a", "name: \"a"),
        block.replace("kind: Pod", "kind: Pod\u{2028}x: y"),
        block.replace("kind: List", "kind: Lists"),
        compact.replace(r#"{"name":"a"}"#, r#"{"name":"a","n\u0061me":"b"}"#),
        compact.replace(r#"{"apiVersion""#, r#"{"\u0061piVersion""#),
        compact.replace("\"a\"", &format!("{}{}", "[".repeat(130), "]".repeat(130))),
        compact.replace("apps.kubeblocks.io/v1", "v1"),
        list(&[list(&objects)]).to_string(),
        json!({"kind": "ClusterList", "apiVersion": cluster["apiVersion"], "items": [{"spec": cluster["spec"]}]}).to_string(),
        // Two objects with no line between them are one, of the later kind.
        to_yaml(&pod) + &to_yaml(&cluster),
        String::new(),
        block,
    ];
    for text in texts {
        let [full, lean] = readings(&text);
        assert_eq!(
            (lean.diagnostics(), lean.documents().len()),
            (full.diagnostics(), full.documents().len()),
            "{text}"
        );
        for (index, whole) in full.documents().iter().map(|document| &document.value).enumerate() {
            assert_eq!(lean.source(index, ""), full.source(index, ""), "{text}");
            if whole["apiVersion"] == cluster["apiVersion"] {
                assert_eq!(lean.object(Some(index)).to_string(), whole.to_string(), "{text}");
                for path in pointers(whole, String::new()).iter().map(|pointer| path_of(pointer)) {
                    assert_eq!(lean.source(index, &path), full.source(index, &path), "{path} in {text}");
                }
            }
        }
    }
}

#[test]
fn what_no_command_reads_is_not_held() {
    let managed = "name: a, managedFields: [{manager: helm, fieldsV1: {f:bulk: {}}}]";
    let text = [
        object("v1", "Pod", managed, "spec: {nodeName: one, containers: [{name: bulk}]}"),
        object("v1", "ConfigMap", managed, "data: {a: bulk}"),
        object("workloads.kubeblocks.io/v1", "InstanceSet", managed, "spec: {template: bulk}"),
        object("apps.kubeblocks.io/v1", "Component", managed, "spec: {}"),
    ]
    .concat();
    for text in [with_alias(&text), text] {
        let held = format!(
            "{:?}",
            lean(&[("input", &text)]).documents().iter().map(|kept| &kept.value).collect::<Vec<_>>()
        );
        assert!(held.contains("nodeName") && !held.contains("bulk"), "{held}");
    }
}

#[test]
fn a_pod_in_trouble_keeps_what_tells_since_when() {
    let status = "status: {conditions: [{type: ContainersReady, status: 'False', lastTransitionTime: '2024-01-01T00:00:00Z'}],
        containerStatuses: [{name: db, state: {waiting: {message: it crashes}}}]}";
    let labels = "labels: {app.kubernetes.io/instance: demo, app.kubernetes.io/managed-by: kubeblocks,
        apps.kubeblocks.io/component-name: db}";
    let text = cluster("replicas: 1")
        + &object("v1", "Pod", &format!("name: demo-db-0, {labels}"), status)
        + &request("scaleOut: {replicaChanges: 1}")
        + "status: {phase: Running, lastConfiguration: {components: {db: {replicas: 0}}}}";
    let [full, lean] =
        readings(&text).map(|input| podplan::status(&input, Timestamp::MAX, &Default::default()));
    assert_eq!((&lean.requests[0].phase[..], &lean), ("Failed", &full));
}

#[test]
#[cfg_attr(debug_assertions, ignore = "slow unless optimised")]
fn too_many_values_are_blamed_on_the_file_that_has_them() {
    let large = format!("{{\"a\": [{}1]}}", "1,".repeat(podplan::input::MAX_NODES - 10));
    let small = cluster("replicas: 3");
    for files in [
        [("large", &*large), ("small", &small), ("last", &small)],
        [("small", &small), ("large", &large), ("last", &small)],
    ] {
        let input = lean(&files);
        let [refusal] = input.diagnostics() else { panic!("{:?}", input.diagnostics()) };
        assert_eq!((refusal.code, refusal.message.starts_with("`large`")), (Code::INPUT_TOO_LARGE, true));
    }
}
