//! Programs written against release 0.1.0 keep compiling and working. Nothing here follows a later change.

mod paths;
mod signatures;

use podplan::validate::schema::{self, Release::V0_7};
use podplan::{Code, File, Goal, Input, Options};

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

#[test]
fn the_program_of_its_manual_runs() {
    let cluster = "
apiVersion: apps.kubeblocks.io/v1
kind: Cluster
metadata: {name: shop}
spec:
  componentSpecs:
    - name: mysql
      replicas: 3
      volumeClaimTemplates:
        - {name: data, spec: {resources: {requests: {storage: 20Gi}}}}
";
    let mut input = Input::from_files([File::new("cluster.yaml", cluster)]);

    let mut goal = Goal::default();
    goal.remove.push("shop-mysql-1".into());
    let request = podplan::suggest(&input, &goal).text;
    input.add_file(File::new("request.yaml", request));

    let mut options = Options::default();
    options.deny.push("deletes-volumes".into());
    let report = podplan::plan(&input, &options);

    let plan = &report.plans[0];
    assert!(!plan.ok);
    assert_eq!(plan.diagnostics[0].code, Code::DELETES_VOLUMES);
    assert_eq!(plan.components[0].volumes.delete[0].name, "data-shop-mysql-1");
    assert_eq!(plan.totals.capacity.storage.to_string(), "-20Gi");
}
