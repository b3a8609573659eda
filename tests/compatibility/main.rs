//! Programs written against release 0.1.0 keep compiling and working. Nothing here follows a later change.

mod paths;
mod signatures;

use podplan::validate::schema::{self, Release::V0_7};
use podplan::{Code, Goal, Input, Options};

const CLUSTER: &str = "
apiVersion: apps.kubeblocks.io/v1
kind: Cluster
metadata: {name: shop}
spec:
  terminationPolicy: Delete
  componentSpecs: [{name: db, componentDef: mysql, replicas: 3}]
status: {phase: Running}
";

#[test]
fn a_suggested_request_is_planned_validated_and_simulated() {
    let mut goal = Goal::default();
    goal.replicas = Some(2);
    let suggestion = podplan::suggest(&Input::from_text(CLUSTER), &goal);
    let input = Input::from_text(format!("{CLUSTER}---\n{}", suggestion.text));

    let report = podplan::plan(&input, &Options::default());
    assert!(report.ok);
    assert_eq!(report.plans[0].components[0].delete[0].name, "shop-db-2");
    assert!(podplan::validate(&input, &schema::Options::default()).ok);
    assert!(podplan::simulate(&input, &Default::default()).ok);
}

#[test]
fn validation_takes_its_own_release() {
    let mut options = schema::Options::default();
    options.release = Some(V0_7);
    let input = Input::from_text(CLUSTER.replace("io/v1", "io/v1alpha1"));
    let report = podplan::validate(&input, &options);
    assert!(report.diagnostics.iter().any(|found| found.code == Code::MISSING_FIELD && found.is_error()));
}
