//! Running the binary.

use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_podplan");

pub const CLUSTER: &str = "\
apiVersion: apps.kubeblocks.io/v1
kind: Cluster
metadata:
  name: demo
spec:
  componentSpecs:
    - name: db
      replicas: 3
";

/// A request on `CLUSTER`. Its entry, which is given in flow style, is on line 9.
pub fn request(name: &str, entry: &str) -> String {
    format!(
        "apiVersion: operations.kubeblocks.io/v1alpha1\nkind: OpsRequest\nmetadata:\n  name: {name}\nspec:\n  \
         clusterName: demo\n  type: HorizontalScaling\n  horizontalScaling:\n    - {{componentName: db, {entry}}}\n"
    )
}

#[derive(Debug)]
pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }

    /// Every `code` anywhere in the JSON, in order.
    pub fn codes(&self) -> Vec<String> {
        fn collect(value: &Value) -> Vec<String> {
            match value {
                Value::Array(items) => items.iter().flat_map(collect).collect(),
                Value::Object(fields) => {
                    let own = fields.get("code").and_then(Value::as_str).map(str::to_owned);
                    own.into_iter().chain(fields.values().flat_map(collect)).collect()
                }
                _ => Vec::new(),
            }
        }
        collect(&self.json())
    }

    /// The code of the deciding error.
    pub fn refusal(&self) -> String {
        let report = self.json();
        let parts = std::iter::once(&report).chain(items(&report["plans"]));
        let mut diagnostics = parts.flat_map(|part| items(&part["diagnostics"]));
        diagnostics.find(|found| found["severity"] == "error").unwrap()["code"].as_str().unwrap().to_owned()
    }

    /// The names under `create` or `delete`, over all plans.
    pub fn pods(&self, list: &str) -> Vec<String> {
        let report = self.json();
        let components = items(&report["plans"]).iter().flat_map(|plan| items(&plan["components"]));
        let pods = components.flat_map(|component| items(&component[list]));
        pods.map(|pod| pod["name"].as_str().unwrap().to_owned()).collect()
    }
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

/// Runs a shell line in a folder, with `podplan` on the path and no cluster within reach.
pub fn shell(folder: &Path, line: &str) -> Outcome {
    let path =
        format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let mut command = Command::new("sh");
    command.args(["-c", line]).current_dir(folder).stdin(Stdio::null()).env_clear();
    let output = command.env("PATH", path).env("KUBECONFIG", "/dev/null").output().unwrap();
    Outcome {
        status: output.status.code().unwrap_or_else(|| panic!("`{line}` was killed")),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

/// A temporary folder of manifests.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// `cluster.yaml`, and `request.yaml` with this entry.
    pub fn scaling(entry: &str) -> Self {
        Self::new().with("cluster.yaml", CLUSTER).with("request.yaml", request("scale", entry))
    }

    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
        self
    }

    pub fn run(&self, line: &str) -> Outcome {
        shell(self.0.path(), line)
    }
}

#[track_caller]
pub fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}
