//! Files as people save and type them.

use podplan::api::Quantity;
use podplan::input::{MAX_BYTES, to_yaml};
use podplan::{Code, Diagnostic, File, Input, Options};
use serde_json::{Value, json};

use crate::fixtures::*;

const CLUSTER: &str = "apiVersion: apps.kubeblocks.io/v1
kind: Cluster
metadata:
  name: demo
spec:
  componentSpecs:
    - name: db
      replicas: 3
";

const REQUEST: &str = "apiVersion: operations.kubeblocks.io/v1alpha1
kind: OpsRequest
metadata:
  name: scale
spec:
  clusterName: demo
  type: HorizontalScaling
  horizontalScaling:
    - componentName: db
      scaleIn:
        replicaChanges: 1
";

fn values(text: &str) -> Vec<Value> {
    let input = Input::from_text(text);
    assert!(input.is_readable(), "{:?}", input.diagnostics());
    input.documents().iter().map(|document| document.value.clone()).collect()
}

/// The first diagnostic, when the request is this text.
fn complaint(request: &str) -> Diagnostic {
    let input = Input::from_files([File::new("cluster.yaml", CLUSTER), File::new("ops.yaml", request)]);
    podplan::plan(&input, &Options::default()).all_diagnostics().next().unwrap().clone()
}

fn place(found: &Diagnostic) -> (Code, u32, u32) {
    let source = found.source.as_ref().unwrap();
    assert_eq!(source.file, "ops.yaml");
    (found.code, source.line, source.column)
}

#[test]
fn how_a_file_is_saved_changes_nothing() {
    let clean = format!("{CLUSTER}---\n{REQUEST}");
    let objects = values(&clean);
    let pretty = |value: &Value| serde_json::to_string_pretty(value).unwrap();
    let typed_list = json!({"apiVersion": "apps.kubeblocks.io/v1", "kind": "ClusterList", "items": [{"metadata": {"name": "demo"}, "spec": objects[0]["spec"]}]});
    for text in [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        format!("\u{feff}{clean}"),
        format!("\u{feff}{CLUSTER}---\n\u{feff}{REQUEST}"),
        format!("\u{feff}# first\n{CLUSTER}\u{feff}---\n# second\n{REQUEST}"),
        format!("# scale\n---\n---\n{CLUSTER}...\n--- # next\n\n{REQUEST}---\n"),
        clean.replace(": 1\n", ":\t1 \t# one\n").replace("scaleIn:", "scaleOut: null\n      shards: ~\n      scaleIn:"),
        clean.replace("name: db\n      replicas: 3", "<<: &defaults {replicas: 9, name: other}\n      name: db\n      replicas: 3\n      instances:\n      copy: *defaults"),
        clean.replace("replicas: 3", "replicas: 3.0").replace("replicaChanges: 1", "replicaChanges: 0x01"),
        format!("{REQUEST}---\n{CLUSTER}"),
        format!("{}\n---\n{}", pretty(&objects[0]), pretty(&objects[1]).replace("  ", "\t")),
        format!("{}\n{}", objects[0], objects[1]),
        pretty(&json!(objects)),
        pretty(&json!({"apiVersion": "v1", "kind": "list", "items": objects})),
        to_yaml(&json!({"apiVersion": "v1", "kind": "List", "items": objects})),
        format!("{typed_list}\n---\n{REQUEST}---\napiVersion: postgresql.cnpg.io/v1\nkind: Cluster\nmetadata: {{name: demo}}\n"),
    ] {
        let report = report(&[&text]);
        assert_eq!((report.plans.len(), &report.diagnostics[..]), (1, &[][..]), "{text:?}");
        assert_eq!((pods(&report.plans[0]).as_str(), warnings(&report.plans[0])), ("-2", vec![]), "{text:?}");
    }
}

#[test]
fn json_that_is_not_yaml_is_read() {
    let text = "a\x7f\u{85}\u{9d}\u{fffe}\u{ffff}😀";
    let object = json!({"data": {text: text, "k".repeat(1100): {"k".repeat(5000): [1]}}, "last": 7});
    let objects = vec![object.clone(); 2];
    for joint in ["\n", "\n---\n"] {
        assert_eq!(values(&format!("{object}{joint}{object}")), objects);
    }
    assert_eq!(values(&to_yaml(&json!(objects))), objects);
    let source = Input::from_text(object.to_string()).source(0, "last").unwrap();
    assert_eq!(source.column as usize, object.to_string().encode_utf16().count() - 1);
    assert!(!Input::from_text("a: \"\x7f\"").is_readable());
    assert!(complaint("// note\n{\n  \"a\": 1\n}").message.contains("`//` comments"));
}

#[test]
fn a_mistake_is_named_with_its_place() {
    for (from, to, expected, words) in [
        ("Changes: 1", "Changes: \"1\"", (Code::WRONG_TYPE, 11, 25), "quote"),
        ("Changes: 1", "Changes: 1.5", (Code::WRONG_TYPE, 11, 25), "whole number"),
        ("Changes: 1", "Changes: -1", (Code::INVALID_VALUE, 11, 25), "negative"),
        ("Changes: 1", "Changes: 2147483648", (Code::INVALID_VALUE, 11, 25), "32 bits"),
        ("        replicaChanges", "\t\treplicaChanges", (Code::TAB_INDENTATION, 11, 1), "tab"),
        ("  type", "\ttype", (Code::TAB_INDENTATION, 7, 1), "tab"),
        ("  name: scale", "\u{a0}\u{a0}name: scale", (Code::INVALID_SYNTAX, 4, 1), "no-break"),
        ("Changes: 1", "Changes: {{ .Values.count }}", (Code::UNRENDERED_TEMPLATE, 11, 25), "Helm"),
        (
            "      scaleIn:",
            "      {{- if .Values.shrink }}\n      scaleIn:",
            (Code::UNRENDERED_TEMPLATE, 10, 7),
            "Helm",
        ),
        ("apiVersion", "{{- if .Values.on }}\napiVersion", (Code::UNRENDERED_TEMPLATE, 1, 1), "Helm"),
        ("Name: demo", "Name: \"{{ .Release.Name }}\"", (Code::UNRENDERED_TEMPLATE, 6, 16), "helm template"),
        ("Changes: 1", "Changes: ${COUNT}", (Code::UNRENDERED_TEMPLATE, 11, 25), "envsubst"),
        ("Name: demo", "Name: dmeo", (Code::CLUSTER_NOT_FOUND, 6, 16), "Did you mean `demo`?"),
        ("Name: db", "Name: DB", (Code::UNKNOWN_COMPONENT, 9, 22), "Did you mean `db`?"),
        ("Name: db", "Name: no", (Code::WRONG_TYPE, 9, 22), "quotes"),
        ("replicaChanges", "replicaChange", (Code::UNKNOWN_FIELD, 11, 9), "Did you mean `replicaChanges`?"),
        ("scaleIn", "scalein", (Code::UNKNOWN_FIELD, 10, 7), "Did you mean `scaleIn`?"),
        (
            "replicaChanges: 1",
            "onlineInstancesToOffline: [demo-bd-1]",
            (Code::INSTANCE_NOT_ONLINE, 11, 36),
            "Did you mean `demo-db-1`?",
        ),
        ("replicaChanges: 1", "onlineInstancesToOffline: demo-db-1", (Code::WRONG_TYPE, 11, 35), "a list"),
        (
            "Changes: 1",
            "Changes: 1\n        replicaChanges: 2",
            (Code::DUPLICATE_KEY, 12, 9),
            "last value wins",
        ),
        ("HorizontalScaling\n", "HorizontalScale\n", (Code::INVALID_VALUE, 7, 9), "HorizontalScaling"),
        ("apiVersion", "```yaml\napiVersion", (Code::INVALID_SYNTAX, 1, 1), "Markdown"),
        ("apiVersion", "kubectl apply -f - <<EOF\napiVersion", (Code::INVALID_SYNTAX, 1, 1), "shell"),
        ("Changes: 1", "Changes:1", (Code::WRONG_TYPE, 11, 9), "space after the colon"),
        (
            "scaleIn:\n        replicaChanges: 1",
            "scaleIn: 1",
            (Code::WRONG_TYPE, 10, 16),
            "{replicaChanges: 1}",
        ),
        (
            "replicaChanges: 1",
            "instances: [demo-db-1]",
            (Code::WRONG_TYPE, 11, 21),
            "`onlineInstancesToOffline`",
        ),
        ("replicaChanges: 1", "onlineInstancesToOffline: [1]", (Code::WRONG_TYPE, 11, 36), "full name"),
        (
            "replicaChanges: 1",
            "offlineInstancesToOnline: [a-1]",
            (Code::UNKNOWN_FIELD, 11, 9),
            "under `scaleOut`",
        ),
        ("        replicaChanges", "      replicaChanges", (Code::UNKNOWN_FIELD, 11, 7), "Indent it"),
        (REQUEST, "# nothing\n", (Code::EMPTY_INPUT, 1, 1), "`ops.yaml` is empty"),
    ] {
        let found = complaint(&REQUEST.replace(from, to));
        assert_eq!(place(&found), expected, "{to}: {found:?}");
        assert!(format!("{} {}", found.message, found.help).contains(words), "{found:?}");
    }
}

#[test]
fn an_object_that_is_nearly_ours_is_not_passed_over_in_silence() {
    for (from, to) in [
        ("kind: OpsRequest", "kind: Opsrequest"),
        ("operations.kubeblocks.io/", ""),
        ("kind: OpsRequest\n", ""),
    ] {
        let codes: Vec<_> = report(&[CLUSTER, "---\n", &REQUEST.replace(from, to)])
            .diagnostics
            .iter()
            .map(|found| found.code)
            .collect();
        assert_eq!(codes, [Code::NOTHING_TO_PLAN, Code::OBJECT_IGNORED], "{to}");
    }
}

#[test]
fn columns_count_utf16_units() {
    let text = REQUEST.replace(
        "    - componentName: db\n      scaleIn:\n        replicaChanges: 1",
        "    - {é😀: 1, componentName: dv}",
    );
    let source = complaint(&text).source.unwrap();
    assert_eq!((source.line, source.column, source.end_column), (9, 31, 33));
}

#[test]
fn the_last_duplicate_wins_and_is_the_one_pointed_at() {
    let text = REQUEST.replace("Changes: 1", "Changes: 1\n        replicaChanges: 3");
    let plan = last(&[CLUSTER, "---\n", &text]);
    assert_eq!(
        (plan.diagnostics[0].code, plan.diagnostics[0].source.as_ref().unwrap().line),
        (Code::BELOW_MIN_REPLICAS, 21)
    );
}

#[test]
fn a_merge_is_read_as_kubectl_reads_it() {
    for (mapping, count, warns) in [
        ("<<: {count: 1}, count: 2", 2, false),
        ("count: 2, <<: {count: 1}", 1, true),
        ("count: 1, <<: {count: 1}", 1, false),
        ("<<: {count: 1}, <<: {count: 2}", 2, true),
        ("<<: [{count: 1}, {count: 2}]", 1, false),
        ("count: 1, <<: [{count: 1}, {count: 2}]", 1, false),
    ] {
        let input = Input::from_text(format!("{{{mapping}}}"));
        assert_eq!(input.documents()[0].value, json!({"count": count}), "{mapping}");
        let codes: Vec<_> = input.diagnostics().iter().map(|found| found.code).collect();
        assert_eq!(codes, Vec::from_iter(warns.then_some(Code::DUPLICATE_KEY)), "{mapping}");
    }
}

#[test]
fn a_fault_refuses_only_a_change_that_it_bears_on() {
    let present = running("componentSpecs: [{name: db, replicas: 3}, {name: proxy, replicas: '2'}]");
    assert_eq!(pods(&last(&[&present, &request("scaleIn: {replicaChanges: 1}")])), "-2");
    assert_eq!(
        pods(&last(&[
            &present,
            &request_with("r", "", "{componentName: proxy, scaleIn: {replicaChanges: 1}}")
        ])),
        "wrong-type"
    );
}

#[test]
#[cfg_attr(debug_assertions, ignore = "slow unless optimised")]
fn input_past_a_limit_is_refused_by_name() {
    let bomb: String =
        (1..40).map(|level| format!("a{level}: &a{level} [*a{0}, *a{0}]\n", level - 1)).collect();
    let tower: String = (1..200).map(|level| format!("a{level}: &a{level} [*a{}]\n", level - 1)).collect();
    let nested = |depth: usize| "[".repeat(depth) + &"]".repeat(depth);
    for (text, code) in [
        (format!("a0: &a0 x\n{bomb}"), Code::TOO_MANY_ALIASES),
        (format!("a: &a {}\nb: [{}]", "x".repeat(1 << 20), "*a, ".repeat(100)), Code::TOO_MANY_ALIASES),
        (format!("a0: &a0 x\n{tower}"), Code::NESTING_TOO_DEEP),
        (nested(129), Code::NESTING_TOO_DEEP),
        ("[".repeat(200), Code::NESTING_TOO_DEEP),
        ("[".repeat(100_000), Code::NESTING_TOO_DEEP),
        ("- ".repeat(100_000), Code::NESTING_TOO_DEEP),
        ("#".repeat(MAX_BYTES + 1), Code::INPUT_TOO_LARGE),
        ("a: &a [*a]".into(), Code::INVALID_SYNTAX),
    ] {
        assert_eq!(report(&[&text]).diagnostics[0].code, code, "{:.40}", text);
    }
    assert!(Input::from_text(nested(128)).is_readable());
}

#[test]
fn huge_counts_and_ranges_are_never_expanded() {
    let huge = legacy(&cluster(
        "replicas: 2147483647, instances: [{name: a, replicas: 5, ordinals: {ranges: [{start: 0, end: 2147483647}]}}]",
    ));
    assert_eq!(pods(&last(&[&huge, &legacy(&request("scaleIn: {replicaChanges: 1}"))])), "-2147483641");
    assert_eq!(
        pods(&last(&[&huge, &legacy(&request("scaleIn: {replicaChanges: 1000001}"))])),
        "plan-too-large"
    );
    assert_eq!(
        pods(&last(&[&huge, &legacy(&request("scaleOut: {replicaChanges: 1}"))])),
        "above-max-replicas"
    );
}

#[test]
fn written_yaml_reads_back_the_same() {
    let texts = [
        "",
        "no",
        "1e3",
        "007",
        "~",
        "a: b",
        "- a",
        "#",
        " x ",
        "a\nb",
        "\u{2028}\0\"\\",
        "2026-01-02",
        "😀",
        "<<",
        "*a",
        "1_000",
        "0x1f",
    ];
    let fields: serde_json::Map<_, _> = texts
        .iter()
        .map(|text| ((*text).to_owned(), json!([text, {"a": [[1, 2.5], {}, [], null]}])))
        .collect();
    assert_eq!(values(&to_yaml(&json!({"data": fields}))), [json!({"data": fields})]);
}

#[test]
fn a_float_keeps_its_last_digit() {
    for (text, number) in [
        ("41e241", 41e241),
        ("4.1000000000000003e+242", 4.1000000000000003e242),
        ("2.638344616030823e-256", 2.638344616030823e-256),
    ] {
        for document in [format!("a: {text}"), format!(r#"{{"a": {text}}}"#)] {
            assert_eq!(values(&document), [json!({"a": number})]);
        }
        assert_eq!(values(&to_yaml(&json!({"a": number}))), [json!({"a": number})]);
    }
}

#[test]
fn quantities_are_exact_and_canonical() {
    for (text, canonical) in [
        ("0.5", "500m"),
        ("1.5Gi", "1536Mi"),
        ("1024Mi", "1Gi"),
        ("12e6", "12M"),
        ("+.1m", "100u"),
        ("1e-12", "1n"),
        ("-2000m", "-2"),
        ("1E", "1E"),
        ("0Gi", "0"),
    ] {
        assert_eq!(Quantity::parse(text).unwrap().to_string(), canonical);
    }
    for text in ["", "Gi", "1GB", "1 Gi", "1.2.3", "--1"] {
        assert_eq!(Quantity::parse(text), None, "{text}");
    }
    assert_eq!((Quantity::parse("1Gi").unwrap() + Quantity::parse("1G").unwrap()).to_string(), "2073741824");
    assert_eq!((Quantity::parse("100m").unwrap() * 3).to_string(), "300m");
}

#[test]
fn items_without_their_type_are_not_dropped_in_silence() {
    let pod = |name: &str| json!({"metadata": {"name": name}, "status": {"phase": "Running"}});
    let pods = json!([pod("demo-db-0"), pod("demo-db-1")]);
    for (list, missing) in [
        (pods.clone(), "`apiVersion` and `kind`"),
        (json!({"apiVersion": "v1", "kind": "List", "items": pods}), "`apiVersion` and `kind`"),
        (json!({"apiVersion": "v1", "items": pods}), "`apiVersion` and `kind`"),
        (json!([{"apiVersion": "v1", "metadata": {"name": "demo-db-0"}}]), "`kind`"),
        (json!({"kind": "PodList", "items": pods}), "`apiVersion`"),
    ] {
        let input = Input::from_values([list]);
        let [found] = input.diagnostics() else { panic!("{:?}", input.diagnostics()) };
        assert_eq!(found.code, Code::OBJECT_IGNORED);
        assert!(found.message.contains(&format!("lacks {missing},")), "{found:?}");
    }
    let blank = json!({"apiVersion": null, "kind": "", "metadata": {"name": "demo-db-0"}});
    let input = Input::from_values([json!({"apiVersion": "v1", "kind": "PodList", "items": [blank]})]);
    assert_eq!((&input.documents()[0].value["kind"], input.diagnostics()), (&json!("Pod"), &[][..]));
    assert_eq!(Input::from_text("replicas: 3\nitems: [a]\n").diagnostics(), []);
}

#[test]
fn no_field_hides_behind_a_line_break_that_only_kubectl_knows() {
    for old in ['\u{85}', '\u{2028}', '\u{2029}'] {
        for (hiding, line, column) in
            [("a: 1 # note~b: 2\n", 1, 12), ("a: |\n  note~b: 2\n", 2, 7), ("#~a: 1", 1, 2)]
        {
            let found = complaint(&hiding.replace('~', &old.to_string()));
            assert_eq!(place(&found), (Code::INVALID_SYNTAX, line, column), "{hiding}");
        }
        for plain in ["a: 'one~two'\n", "a: \"one~two\"\n", "a: |\n  one~  two\n", "a: 1 # note~\n"] {
            assert_eq!(values(&plain.replace('~', &old.to_string())).len(), 1, "{plain}");
        }
    }
}
