//! The progress of requests in KubeBlocks 0.7.

use podplan::Input;
use podplan::status::{Options, Status, Timestamp, status};
use serde_json::{Value, json};

use crate::{LEGACY, brief, object, yaml};

/// When the request started; pods are older or newer than this.
const START: i64 = 1_000;
const OLD: i64 = START - 1;
const CANCEL: i64 = 1_100;
const NOW: i64 = 1_200;

fn at(second: i64) -> Value {
    Timestamp::from_second(second).unwrap().to_string().into()
}

fn labelled(api_version: &str, kind: &str, name: &str, rest: &str) -> Value {
    let mut object = object(api_version, kind, name, rest);
    object["metadata"]["labels"] =
        json!({"app.kubernetes.io/instance": "shop", "apps.kubeblocks.io/component-name": "db"});
    object
}

/// Cluster `shop` with the component `db`, and one request on it.
struct Scene {
    cluster: Value,
    request: Value,
    others: Vec<Value>,
}

impl Scene {
    fn new(workload: &str, replicas: u32, request: &str) -> Self {
        let spec = format!(
            "spec: {{clusterDefinitionRef: d, componentSpecs: [{{name: db, componentDefRef: e, replicas: {replicas}}}]}}"
        );
        let definition = format!("spec: {{componentDefs: [{{name: e, workloadType: {workload}}}]}}");
        let mut request =
            object(LEGACY, "OpsRequest", "work", &format!("spec: {{clusterRef: shop, {request}}}"));
        request["status"] = json!({"phase": "Running", "startTimestamp": at(START)});
        let others = vec![object(LEGACY, "ClusterDefinition", "d", &definition)];
        Self { cluster: object(LEGACY, "Cluster", "shop", &spec), request, others }.phase("Updating")
    }

    fn scaling(workload: &str, from: u32, to: u32) -> Self {
        let spec =
            format!("type: HorizontalScaling, horizontalScaling: [{{componentName: db, replicas: {to}}}]");
        let mut scene = Self::new(workload, to, &spec);
        scene.snapshot()["replicas"] = from.into();
        if to < from { scene.recorded(from) } else { scene }
    }

    fn restarting(workload: &str, replicas: u32) -> Self {
        Self::new(workload, replicas, "type: Restart, restart: [{componentName: db}]")
    }

    fn snapshot(&mut self) -> &mut Value {
        &mut self.request["status"]["lastConfiguration"]["components"]["db"]
    }

    fn recorded(mut self, pods: u32) -> Self {
        self.snapshot()["targetResources"]["pods"] =
            (0..pods).map(|ordinal| format!("db-{ordinal}")).collect();
        self
    }

    /// The phase of the Cluster and of its component.
    fn phase(mut self, phase: &str) -> Self {
        self.cluster["status"]["phase"] = phase.into();
        self.cluster["status"]["components"]["db"]["phase"] = phase.into();
        self
    }

    fn blaming(mut self, pod: &str) -> Self {
        self.cluster["status"]["components"]["db"]["message"][format!("Pod/{pod}")] = "no such image".into();
        self
    }

    fn cancelled(mut self, replicas: u32) -> Self {
        self.request["status"]["phase"] = "Cancelling".into();
        self.request["status"]["cancelTimestamp"] = at(CANCEL);
        self.cluster["spec"]["componentSpecs"][0]["replicas"] = replicas.into();
        self
    }

    fn stored(mut self, details: &[(&str, &str)]) -> Self {
        let details =
            details.iter().map(|(pod, status)| json!({"objectKey": format!("Pod/{pod}"), "status": status}));
        self.request["status"]["components"]["db"]["progressDetails"] = details.collect();
        self
    }

    /// Pods `db-0` onwards, each with its creation time and any of `ready`, `role` and `terminating`.
    fn pods(mut self, pods: &[(i64, &str)]) -> Self {
        for (ordinal, (created, state)) in pods.iter().enumerate() {
            let mut pod = labelled("v1", "Pod", &format!("db-{ordinal}"), "");
            pod["metadata"]["creationTimestamp"] = at(*created);
            let is_ready = if state.contains("ready") { "True" } else { "False" };
            pod["status"]["conditions"] =
                json!([{"type": "Ready", "status": is_ready, "lastTransitionTime": at(*created)}]);
            if state.contains("role") {
                pod["metadata"]["labels"]["kubeblocks.io/role"] = "leader".into();
            }
            if state.contains("terminating") {
                pod["metadata"]["deletionTimestamp"] = at(NOW);
            }
            self.others.push(pod);
        }
        self
    }

    fn with(mut self, kind: &str, rest: &str) -> Self {
        self.others.push(labelled("apps/v1", kind, "shop-db", rest));
        self
    }

    fn status(&self) -> Status {
        let objects = [&self.cluster, &self.request].into_iter().chain(&self.others).cloned();
        status(&Input::from_values(objects), Timestamp::from_second(NOW).unwrap(), &Options::default())
    }

    /// `Running 1/2: db-1 Succeed, db-2 Processing`, then any wait.
    fn outcome(&self) -> String {
        let request = &self.status().requests[0];
        let details = request.components.iter().flat_map(|component| &component.progress_details);
        let details: Vec<_> =
            details.map(|each| format!(" {} {}", &each.object_key[4..], each.status.as_str())).collect();
        let wait =
            request.recheck_after_seconds.map(|seconds| format!(" (again in {seconds})")).unwrap_or_default();
        format!("{} {}:{}{wait}", request.phase, request.progress, details.join(","))
    }
}

#[test]
fn workloads_with_roles_need_a_ready_pod_that_has_one() {
    for workload in ["Consensus", "Replication"] {
        let pods = [(OLD, "ready role"), (START, "ready role"), (START, "ready"), (START, "role")];
        assert_eq!(
            Scene::scaling(workload, 1, 4).pods(&pods).outcome(),
            "Running 1/3: db-1 Succeed, db-2 Processing, db-3 Processing"
        );
    }
}

#[test]
fn other_workloads_need_a_pod_that_has_been_ready_for_long_enough() {
    for (workload, own, other) in
        [("Stateful", "StatefulSet", "Deployment"), ("Stateless", "Deployment", "StatefulSet")]
    {
        let scene = Scene::scaling(workload, 0, 2).pods(&[(NOW - 61, "ready"), (NOW - 60, "ready")]);
        let scene =
            scene.with(own, "spec: {minReadySeconds: 60}").with(other, "spec: {minReadySeconds: 999}");
        assert_eq!(scene.outcome(), "Running 1/2: db-0 Succeed, db-1 Processing");
    }
}

#[test]
fn a_stateless_scale_in_reads_the_stateful_sets_ready_time() {
    let scene =
        Scene::scaling("Stateless", 2, 1).stored(&[("db-0", "Processing")]).pods(&[(NOW - 5, "ready")]);
    assert_eq!(
        scene.with("Deployment", "spec: {minReadySeconds: 60}").outcome(),
        "Running 2/2: db-0 Succeed, db-1 Succeed"
    );
}

#[test]
fn an_unknown_workload_type_is_an_error() {
    let report = Scene::scaling("Other", 1, 2).pods(&[(OLD, "ready")]).status();
    assert_eq!(brief(&report.diagnostics), ["error progress-unknown "]);
}

#[test]
fn a_scale_out_succeeds_only_once_it_is_processed() {
    let done = || Scene::scaling("Stateful", 1, 2).pods(&[(OLD, "ready"), (START, "ready")]);
    assert_eq!(done().outcome(), "Running 1/1: db-1 Succeed");
    assert_eq!(done().phase("Running").outcome(), "Succeed 1/1: db-1 Succeed");
    let mut rolling = done().phase("Running").with("StatefulSet", "status: {updateRevision: second}");
    assert_eq!(rolling.outcome(), "Running 1/1: db-1 Succeed");
    for pod in rolling.others.iter_mut().filter(|object| object["kind"] == "Pod") {
        pod["metadata"]["labels"]["controller-revision-hash"] = "second".into();
    }
    assert_eq!(rolling.outcome(), "Succeed 1/1: db-1 Succeed");
    rolling.cluster["metadata"]["generation"] = 2.into();
    assert_eq!(rolling.outcome(), "Running 1/1: db-1 Succeed");
}

#[test]
fn a_running_component_with_too_few_pods_means_wait() {
    let scene = Scene::scaling("Stateful", 1, 2).phase("Running").pods(&[(OLD, "ready")]);
    assert_eq!(scene.outcome(), "Running -/-: (again in 1)");
    let scene = Scene::restarting("Stateless", 2).phase("Running").pods(&[(START, "ready")]);
    assert_eq!(scene.outcome(), "Running -/-: (again in 1)");
}

#[test]
fn nothing_to_compare_gives_no_progress() {
    let scene = |from| Scene::scaling("Stateful", from, 2).pods(&[(START, "")]);
    let (mut unrecorded, mut undefined) = (scene(1), scene(1));
    *unrecorded.snapshot() = Value::Null;
    undefined.cluster["spec"]["componentSpecs"][0]["componentDefRef"] = "other".into();
    // The last had only two of its three pods when it began.
    for scene in [scene(2), unrecorded, undefined, scene(3).recorded(2)] {
        assert_eq!(scene.outcome(), "Running 0/0:");
    }
}

#[test]
fn a_troubled_pod_fails_only_if_the_cluster_has_a_message_about_it() {
    let scene =
        Scene::scaling("Stateful", 0, 2).phase("Abnormal").blaming("db-0").pods(&[(START, ""), (START, "")]);
    assert_eq!(scene.outcome(), "Running 1/2: db-0 Failed (again in 30)");
    let component = &scene.status().requests[0].components[0];
    assert!(component.progress_details[0].message.ends_with("failed: no such image"));
    assert_eq!(
        json!([component.last_failed_time, component.progress_details[0].end_time]),
        json!([at(NOW), at(NOW)])
    );
}

#[test]
fn a_component_that_stays_unhealthy_for_thirty_seconds_fails_the_request() {
    let since = |seconds: i64, phase| {
        let mut scene = Scene::scaling("Stateful", 0, 1).phase(phase).blaming("db-0").pods(&[(START, "")]);
        scene.request["status"]["components"]["db"]["lastFailedTime"] = at(NOW - seconds);
        scene
    };
    assert_eq!(since(29, "Failed").outcome(), "Running 1/1: db-0 Failed (again in 1)");
    assert_eq!(since(30, "Failed").outcome(), "Failed 1/1: db-0 Failed");
    assert_eq!(since(30, "Updating").status().requests[0].components[0].last_failed_time, None);
}

#[test]
fn a_failed_detail_yields_only_to_success() {
    let scene = Scene::scaling("Stateful", 0, 2).stored(&[("db-0", "Failed"), ("db-1", "Failed")]);
    assert_eq!(
        scene.pods(&[(START, ""), (START, "ready")]).outcome(),
        "Running 1/2: db-0 Failed, db-1 Succeed"
    );
}

#[test]
fn only_stateless_workloads_forget_vanished_pods() {
    let scene =
        |workload| Scene::scaling(workload, 0, 1).stored(&[("gone", "Processing")]).pods(&[(START, "ready")]);
    assert_eq!(scene("Stateless").outcome(), "Running 1/1: db-0 Succeed");
    assert_eq!(scene("Stateful").outcome(), "Running 1/2: gone Processing, db-0 Succeed");
}

#[test]
fn a_scale_in_follows_terminating_gone_and_re_created_pods() {
    let scene = || Scene::scaling("Consensus", 4, 1).stored(&[("db-2", "Processing")]);
    assert_eq!(
        scene().pods(&[(OLD, "ready role"), (OLD, "ready role terminating")]).outcome(),
        "Running 2/3: db-2 Succeed, db-1 Processing, db-3 Succeed"
    );
    assert_eq!(
        scene().phase("Running").pods(&[(OLD, "ready role")]).outcome(),
        "Succeed 3/3: db-2 Succeed, db-1 Succeed, db-3 Succeed"
    );
    let re_created =
        |state| Scene::scaling("Consensus", 2, 1).stored(&[("db-0", "Processing")]).pods(&[(START, state)]);
    assert_eq!(re_created("ready role").outcome(), "Running 2/2: db-0 Succeed, db-1 Succeed");
    assert_eq!(re_created("").outcome(), "Running 1/2: db-0 Processing, db-1 Succeed");
}

#[test]
fn a_cancelled_scale_goes_back_to_its_snapshot() {
    let out = Scene::scaling("Stateful", 1, 3).recorded(3).cancelled(1).stored(&[("db-1", "Processing")]);
    assert_eq!(
        out.phase("Running").pods(&[(OLD, "ready")]).outcome(),
        "Cancelled 2/2: db-1 Succeed, db-2 Succeed"
    );
    let back_in = Scene::scaling("Stateful", 3, 1).recorded(2).cancelled(3);
    assert_eq!(
        back_in.pods(&[(OLD, "ready"), (OLD, "ready"), (CANCEL, "")]).outcome(),
        "Cancelling 0/1: db-2 Processing"
    );
}

#[test]
fn stop_and_start_scale_to_and_from_nothing() {
    let mut stop = Scene::new("Stateful", 0, "type: Stop").recorded(2).phase("Stopping");
    stop.snapshot()["replicas"] = 2.into();
    assert_eq!(stop.outcome(), "Running 2/2: db-0 Succeed, db-1 Succeed");
    assert_eq!(stop.phase("Stopped").outcome(), "Succeed 2/2: db-0 Succeed, db-1 Succeed");
    let mut start = Scene::new("Stateful", 2, "type: Start").pods(&[(START, "ready")]);
    start.snapshot()["replicas"] = 0.into();
    start.request["metadata"]["annotations"] = yaml(r#"kubeblocks.io/snapshot-for-start: '{"db": 2}'"#);
    assert_eq!(start.outcome(), "Running 1/2: db-0 Succeed");
}

#[test]
fn a_rolling_update_waits_for_old_pods_until_the_component_has_settled() {
    let pods = [(OLD, "ready"), (OLD, "terminating"), (START, ""), (START, "ready")];
    assert_eq!(
        Scene::restarting("Stateful", 4).pods(&pods).outcome(),
        "Running 1/4: db-0 Pending, db-1 Processing, db-2 Processing, db-3 Succeed"
    );
    assert_eq!(
        Scene::restarting("Stateful", 1).phase("Running").pods(&pods[..1]).outcome(),
        "Succeed 1/1: db-0 Succeed"
    );
}

#[test]
fn a_rollback_counts_only_pods_that_were_touched() {
    let scene = Scene::new("Stateful", 3, "type: VerticalScaling, verticalScaling: [{componentName: db}]")
        .cancelled(3)
        .stored(&[("db-0", "Pending"), ("db-1", "Processing"), ("db-2", "Processing")])
        .pods(&[(OLD, "ready"), (START, "ready"), (CANCEL, "ready")]);
    assert_eq!(scene.outcome(), "Cancelling 1/2: db-1 Processing, db-2 Succeed");
    assert!(scene.status().requests[0].components[0].progress_details[1].message.contains("rollback"));
}

#[test]
fn without_pods_or_a_definition_the_stored_progress_is_shown_with_a_note() {
    let mut undefined = Scene::scaling("Stateful", 1, 2).pods(&[(OLD, "ready")]);
    undefined.others.remove(0);
    for scene in [undefined, Scene::scaling("Stateful", 2, 1).phase("Running")] {
        assert_eq!(scene.outcome(), "Running -/-:");
        assert_eq!(scene.status().diagnostics[0].code.as_str(), "unchecked");
    }
}
