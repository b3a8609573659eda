//! Test data, for every test binary: `#[path = "../support/mod.rs"] mod support;`.
#![allow(dead_code, reason = "each test binary uses a part")]
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use serde_json::Value;

/// A path in the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The cases of `tests/data/<name>.jsonl.gz`.
pub fn vectors(name: &str) -> Vec<Value> {
    let file = std::fs::File::open(repository(&format!("tests/data/{name}.jsonl.gz"))).unwrap();
    let lines = BufReader::new(flate2::read::GzDecoder::new(file)).lines();
    lines.map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect()
}

/// A path in `../shared`, which holds KubeBlocks' CRDs and examples and is not part of the project.
/// Where it is absent this says that the test is skipped, or fails if `CI` is set.
pub fn shared(path: &str) -> Option<PathBuf> {
    let found = repository("../shared").join(path);
    if found.exists() {
        return Some(found);
    }
    assert!(std::env::var_os("CI").is_none(), "../shared/{path} is needed when CI is set");
    // Written directly, because the test runner hides what a passing test prints.
    let test = std::thread::current().name().unwrap_or("a test").to_owned();
    std::io::stderr().write_all(format!("skipped {test}: ../shared/{path} is absent\n").as_bytes()).unwrap();
    None
}
