//! Manifests as people really save and type them.

use crate::run::{CLUSTER, Folder, assert_contains, request};

const DROP_1: &str = "scaleIn: {replicaChanges: 1, onlineInstancesToOffline: [demo-db-1]}";

const ANCHORS: &str = "\
apiVersion: apps.kubeblocks.io/v1
kind: Cluster
metadata: {name: demo}
spec:
  componentSpecs:
    - &base {name: proxy, replicas: 3}
    - <<: *base
      name: db
";

const EXPORTED: &str = r#"apiVersion: v1
items:
- apiVersion: apps.kubeblocks.io/v1
  kind: Cluster
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"apps.kubeblocks.io/v1","kind":"Cluster","metadata":{"annotations":{},"name":"demo"}}
    creationTimestamp: "2025-03-01T10:00:00Z"
    finalizers:
    - cluster.kubeblocks.io/finalizer
    generation: 2
    name: demo
    namespace: default
    resourceVersion: "4711"
  spec:
    componentSpecs:
    - name: db
      podUpdatePolicy: PreferInPlace
      replicas: 3
      resources: {}
    terminationPolicy: Delete
  status:
    phase: Running
kind: List
metadata:
  resourceVersion: ""
"#;

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").replace('\n', "\r\n").encode_utf16().flat_map(to_bytes).collect()
}

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    let request = request("scale", DROP_1);
    let clean = format!("{CLUSTER}---\n{request}");
    let with_cluster = |cluster: &str| format!("{cluster}---\n{request}").into_bytes();
    let forms = [
        ("CRLF", clean.replace('\n', "\r\n").into_bytes()),
        ("a byte-order mark", format!("\u{feff}{clean}").into_bytes()),
        ("UTF-16 from PowerShell", utf16(&clean, u16::to_le_bytes)),
        ("big-endian UTF-16", utf16(&clean, u16::to_be_bytes)),
        ("comments", clean.replace('\n', " # größer\n# 注释\n").into_bytes()),
        ("empty documents", format!("---\n---\n# none\n---\n{clean}---\n...\n").into_bytes()),
        ("no last newline", clean.trim_end().into()),
        ("anchors and merges", with_cluster(ANCHORS)),
        (
            "nulls",
            with_cluster(&format!(
                "{CLUSTER}      instances:\n      offlineInstances: ~\n  shardings: null\n"
            )),
        ),
        ("a List from kubectl", with_cluster(EXPORTED)),
    ];
    let plan = |bytes: &[u8], line: &str| {
        let outcome = Folder::new().with("all.yaml", bytes).run(line);
        (outcome.status, outcome.codes(), outcome.json()["plans"][0]["components"].clone())
    };
    let expected = plan(clean.as_bytes(), "podplan plan -o json -f all.yaml");
    assert_eq!(expected.2[0]["delete"][0]["name"], "demo-db-1");
    for (form, bytes) in forms {
        assert_eq!(plan(&bytes, "podplan plan -o json -f all.yaml"), expected, "{form}");
        assert_eq!(plan(&bytes, "podplan plan -o json -f - < all.yaml"), expected, "{form}, piped");
    }
}

#[test]
fn a_mistake_is_named_with_its_cause_and_place() {
    let with_replicas = |line: &str| CLUSTER.replace("      replicas: 3", line);
    let mistakes = [
        (with_replicas("      replicas: \"3\""), 1, "wrong-type", "quotes", "cluster.yaml:8:17"),
        (with_replicas("\treplicas: 3"), 2, "tab-indentation", "tab", "cluster.yaml:8:"),
        (
            with_replicas("      replicas: {{ .Values.replicas }}"),
            2,
            "unrendered-template",
            "helm template",
            "cluster.yaml:8:17",
        ),
        (String::new(), 1, "empty-input", "`cluster.yaml` is empty", "cluster.yaml:1:1"),
        (CLUSTER.replace("demo", "other"), 1, "cluster-not-found", "`demo`", "request.yaml:6:16"),
    ];
    for (cluster, status, code, cause, place) in mistakes {
        let outcome = Folder::scaling(DROP_1).with("cluster.yaml", cluster).run("podplan plan -f . 2>&1");
        assert_eq!(outcome.status, status, "{outcome:#?}");
        [&format!("[{code}]"), cause, place].iter().for_each(|part| assert_contains(&outcome.stdout, part));
    }
}

#[test]
fn an_empty_file_alone_is_an_error() {
    let outcome = Folder::new().with("empty.yaml", "").run("podplan plan -f empty.yaml");
    assert_eq!(outcome.status, 2);
    assert_contains(&outcome.stderr, "error[empty-input]");
    assert_contains(&outcome.stderr, "empty.yaml");
}
