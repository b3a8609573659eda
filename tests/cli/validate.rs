//! `podplan validate` and `podplan status`.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

/// The exit status, standard output and standard error.
fn podplan(folder: &Path, arguments: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_podplan"));
    let output =
        command.args(arguments.split(' ')).current_dir(folder).env("NO_COLOR", "1").output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

fn on_text(text: &str, arguments: &str) -> (i32, String, String) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.yaml"), text).unwrap();
    podplan(folder.path(), &format!("{arguments} -f a.yaml"))
}

const CLUSTER: &str = "\
apiVersion: apps.kubeblocks.io/v1
kind: Cluster
metadata: {name: shop}
spec:
  terminationPolicy: Delete
  componentSpecs: [{name: db, componentDef: mysql}]
";

#[test]
fn the_exit_status_tells_valid_from_refused_from_unreadable() {
    assert_eq!(on_text(CLUSTER, "validate").0, 0);
    assert_eq!(on_text(&CLUSTER.replace("Delete", "Halt"), "validate").0, 1);
    assert_eq!(on_text(CLUSTER, "validate --deny unchecked").0, 1);
    for command in ["validate", "status"] {
        assert_eq!(on_text("kind: [", command).0, 2);
        assert_eq!(on_text("{apiVersion: v1, kind: Secret}", command).0, 2);
    }
    assert_eq!(on_text(CLUSTER, "validate --release 0.6").0, 2);
    assert_eq!(on_text(CLUSTER, "status --now yesterday").0, 2);
}

#[test]
fn every_format_carries_the_finding_and_its_line() {
    let refused = CLUSTER.replace("Delete", "Halt");
    for (format, mark) in [
        ("text", "a.yaml:5"),
        ("markdown", "invalid-value"),
        ("sarif", "\"startLine\": 5"),
        ("github", "line=5"),
    ] {
        let (status, printed, _) = on_text(&refused, &format!("validate -o {format}"));
        assert!(status == 1 && printed.contains(mark), "{format}: {printed}");
    }
    let report: Value = serde_json::from_str(&on_text(&refused, "validate -o json").1).unwrap();
    assert_eq!([&report["diagnostics"][0]["source"]["line"], &report["objects"][0]["findings"][0]], [5, 0]);
}

#[test]
fn defaults_print_as_manifests() {
    let printed = on_text(CLUSTER, "validate --defaults").1;
    assert_eq!(
        podplan::Input::from_text(printed).object(Some(0))["spec"]["componentSpecs"][0]["replicas"],
        1
    );
}

#[test]
fn status_text_cannot_steer_the_terminal() {
    let hostile = format!("{CLUSTER}status: {{components: {{\"a\\e[2J\\nb\": {{phase: Running}}}}}}");
    let (status, printed, _) = on_text(&hostile, "status");
    assert!(status == 0 && printed.contains("component a\\u{1b}[2J\\nb"), "{printed}");
}

#[test]
fn status_shows_a_stale_phase_and_the_progress_of_each_pod() {
    let objects = "\
apiVersion: apps.kubeblocks.io/v1
kind: Cluster
metadata: {name: shop}
spec:
  componentSpecs: [{name: mysql, replicas: 2}, {name: proxy, replicas: 1}]
status:
  phase: Updating
  components: {mysql: {phase: Updating}, proxy: {phase: Failed}}
---
apiVersion: operations.kubeblocks.io/v1alpha1
kind: OpsRequest
metadata: {name: shrink}
spec:
  clusterName: shop
  type: HorizontalScaling
  horizontalScaling: [{componentName: mysql, scaleIn: {replicaChanges: 2}}]
status:
  phase: Running
  lastConfiguration: {components: {mysql: {replicas: 4}}}
---
apiVersion: workloads.kubeblocks.io/v1
kind: InstanceSet
metadata: {name: shop-mysql}
status:
  currentRevisions: {shop-mysql-0: a, shop-mysql-1: a, shop-mysql-2: a}
";
    let shown = "\
Cluster shop: Abnormal (stored as Updating)
  component mysql  Updating
  component proxy  Failed
  Ready            False     ComponentsNotReady (failed: proxy)

Request shrink (HorizontalScaling of shop): Running, 1/2
  mysql: Updating
    Pod/shop-mysql-2  Pending  Waiting to delete Pod/shop-mysql-2 in component mysql
    Pod/shop-mysql-3  Succeed  Deleted Pod/shop-mysql-3 in component mysql
";
    assert_eq!(on_text(objects, "status").1, shown);
}
