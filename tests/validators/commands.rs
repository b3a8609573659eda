//! `podplan validate` and `podplan status`, and the examples in their pages.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::support;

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
    assert_eq!(crate::yaml(&printed)["spec"]["componentSpecs"][0]["replicas"], 1);
}

#[test]
fn status_text_cannot_steer_the_terminal() {
    let hostile = format!("{CLUSTER}status: {{components: {{\"a\\e[2J\\nb\": {{phase: Running}}}}}}");
    let (status, printed, _) = on_text(&hostile, "status");
    assert!(status == 0 && printed.contains("component a\\u{1b}[2J\\nb"), "{printed}");
}

/// A `yaml` block that opens with `# NAME` is a file, and a `console` block a command with its output.
#[test]
fn the_examples_in_the_docs_print_what_they_show() {
    for page in ["validation", "status"] {
        let text = std::fs::read_to_string(support::repository(&format!("docs/{page}.md"))).unwrap();
        let folder = tempfile::tempdir().unwrap();
        let mut commands = 0;
        for block in text.split("```").skip(1).step_by(2) {
            if let Some((name, contents)) =
                block.strip_prefix("yaml\n# ").and_then(|rest| rest.split_once('\n'))
            {
                std::fs::write(folder.path().join(name), format!("# {name}\n{contents}")).unwrap();
            } else if let Some(rest) = block.strip_prefix("console\n$ podplan ") {
                let (arguments, shown) = rest.split_once('\n').unwrap();
                assert_eq!(podplan(folder.path(), arguments).1, shown, "{page}: {arguments}");
                commands += 1;
            }
        }
        assert!(commands > 0);
    }
}
