//! Today's requests in `status`. The reconciler's tests cover the rules for each pod.

use podplan::Input;
use podplan::status::{Basis, Options, Status, Timestamp, status};
use serde_json::{Value, json};

use crate::{brief, object};

fn cluster() -> Value {
    let rest =
        "spec: {componentSpecs: [{name: db, replicas: 1}]}, status: {components: {db: {phase: Updating}}}";
    object("apps.kubeblocks.io/v1", "Cluster", "shop", rest)
}

fn request(phase: &str) -> Value {
    let rest = format!(
        "spec: {{clusterName: shop, type: HorizontalScaling, horizontalScaling: [{{componentName: db, scaleIn: {{replicaChanges: 2}}}}]}},
         status: {{phase: {phase}, progress: 0/2, lastConfiguration: {{components: {{db: {{replicas: 3}}}}}}}}"
    );
    object("operations.kubeblocks.io/v1alpha1", "OpsRequest", "shrink", &rest)
}

fn workload(revisions: Value) -> Value {
    let mut workload = object("workloads.kubeblocks.io/v1", "InstanceSet", "shop-db", "");
    workload["status"] = json!({"currentRevisions": revisions});
    workload
}

fn status_of(objects: Vec<Value>, names: &[&str]) -> Status {
    let mut options = Options::default();
    options.names = names.iter().map(|name| name.to_string()).collect();
    status(&Input::from_values(objects), Timestamp::UNIX_EPOCH, &options)
}

fn outcome(objects: Vec<Value>) -> (String, Basis) {
    let request = &status_of(objects, &[]).requests[0];
    (format!("{} {}", request.phase, request.progress), request.basis)
}

#[test]
fn a_running_request_is_measured_against_its_workload() {
    let with = |revisions| outcome(vec![cluster(), request("Running"), workload(revisions)]);
    assert_eq!(with(json!({"shop-db-0": "a", "shop-db-1": "a"})), ("Running 1/2".into(), Basis::Plan));
    assert_eq!(with(json!({"shop-db-0": "a"})), ("Succeed 2/2".into(), Basis::Plan));
}

#[test]
fn a_request_whose_pods_an_edit_has_taken_back_is_aborted_as_by_the_controller() {
    let mut edited = cluster();
    edited["spec"]["componentSpecs"][0]["replicas"] = 2.into();
    let pods = workload(json!({"shop-db-0": "a", "shop-db-1": "a"}));
    assert_eq!(outcome(vec![edited, request("Running"), pods]), ("Aborted 1/2".into(), Basis::Plan));
}

#[test]
fn a_workload_in_another_namespace_is_not_the_request_s() {
    let mut objects = vec![cluster(), request("Running"), workload(json!({"shop-db-0": "a"}))];
    for (object, namespace) in objects.iter_mut().zip(["prod", "prod", "staging"]) {
        object["metadata"]["namespace"] = namespace.into();
    }
    assert_eq!(outcome(objects), ("Running 0/2".into(), Basis::Stored));
}

#[test]
fn absent_objects_never_complete_a_scale_in() {
    let stored = ("Running 0/2".to_owned(), Basis::Stored);
    assert_eq!(outcome(vec![cluster(), request("Running")]), stored);
    assert_eq!(outcome(vec![request("Running")]), stored);
    let undecodable = vec![cluster(), request("Running"), workload(json!({"zstd": "?"}))];
    assert_eq!(outcome(undecodable.clone()), stored);
    assert_eq!(brief(&status_of(undecodable, &[]).diagnostics), ["error progress-unknown "]);
}

#[test]
fn a_request_that_has_ended_stays_as_stored() {
    let objects = vec![cluster(), request("Aborted"), workload(json!({"shop-db-0": "a"}))];
    assert_eq!(outcome(objects), ("Aborted 0/2".into(), Basis::Stored));
}

#[test]
fn names_choose_a_cluster_with_its_requests_or_one_request() {
    let shown = |name| {
        let report = status_of(vec![cluster(), request("Succeed")], &[name]);
        (report.ok, report.clusters.len(), report.requests.len())
    };
    assert_eq!(["shop", "shrink", "other"].map(shown), [(true, 1, 1), (true, 0, 1), (false, 0, 0)]);
}
