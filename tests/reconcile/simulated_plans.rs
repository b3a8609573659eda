//! `simulate` on the changes that KubeBlocks carries out.

use podplan::Input;
use podplan::simulate::{Actor, PodState, Simulation, simulate};
use serde_json::{Value, json};

use crate::support;

fn example(file: &str) -> String {
    std::fs::read_to_string(support::repository("examples/manifests/rolling-restart").join(file)).unwrap()
}

fn request(kind: &str, fields: &str) -> String {
    format!(
        "{{apiVersion: operations.kubeblocks.io/v1alpha1, kind: OpsRequest, metadata: {{name: {}}},
          spec: {{clusterName: ledger, type: {kind}, {fields}}}}}",
        kind.to_lowercase()
    )
}

fn restart() -> String {
    request("Restart", "restart: [{componentName: pg}]")
}

fn grow() -> String {
    request("HorizontalScaling", "horizontalScaling: [{componentName: pg, scaleOut: {replicaChanges: 1}}]")
}

fn run(changes: &[String], options: Value) -> Simulation {
    let text = [&[example("1-state.yaml")], changes].concat().join("\n---\n");
    simulate(&Input::from_text(text), &serde_json::from_value(options).unwrap())
}

fn story(simulation: &Simulation) -> Vec<&str> {
    simulation.timeline.iter().map(|step| step.summary.as_str()).collect()
}

fn endings(simulation: &Simulation) -> Vec<&str> {
    simulation.requests.iter().map(|request| request.phase.as_str()).collect()
}

fn omissions(simulation: &Simulation) -> Vec<&str> {
    let omissions = simulation.diagnostics.iter().filter(|found| found.code.as_str() == "not-simulated");
    omissions.map(|found| found.message.as_str()).collect()
}

fn reaching(simulation: &Simulation, state: PodState) -> Vec<&str> {
    let steps = simulation.timeline.iter().filter(|step| step.actor == Actor::Workload);
    steps.flat_map(|step| &step.pods).filter(|pod| pod.state == state).map(|pod| &*pod.name).collect()
}

#[test]
fn an_edit_restarts_its_pods_wave_by_wave() {
    let simulation = run(&[example("2-change.yaml")], json!({}));
    let turns = [2, 1, 0].into_iter().flat_map(|ordinal| {
        ["is terminating", "starts", "is ready"].map(|news| format!("Pod ledger-pg-{ordinal} {news}."))
    });
    let expected = [
        vec!["Cluster ledger is edited.".into()],
        turns.collect(),
        vec!["Cluster ledger is Running.".into()],
    ];
    assert_eq!(story(&simulation), expected.concat());
    assert_eq!(simulation.plans[0].totals.pods_restarted, 3);
}

#[test]
fn a_rollout_stops_at_a_pod_that_fails() {
    let simulation = run(&[restart()], json!({"failPods": ["ledger-pg-1"]}));
    assert_eq!(reaching(&simulation, PodState::Terminating), ["ledger-pg-2", "ledger-pg-1"]);
    assert_eq!((simulation.ok, endings(&simulation)), (false, vec!["Failed"]));
}

#[test]
fn requests_of_other_types_take_their_turns_among_scales() {
    let expand =
        "volumeExpansion: [{componentName: pg, volumeClaimTemplates: [{name: data, storage: 80Gi}]}]";
    let changes =
        [request("Stop", ""), request("Start", ""), request("VolumeExpansion", expand), grow(), restart()];
    let simulation = run(&changes, json!({}));
    assert_eq!((simulation.ok, endings(&simulation)), (true, vec!["Succeed"; 5]), "{simulation:#?}");
    assert!(simulation.timeline.iter().any(|step| step.cluster_phase == "Stopped"));
    assert!(
        story(&simulation)
            .iter()
            .any(|step| step.starts_with("Claims are resized: data-ledger-pg-0 to 80Gi"))
    );
    assert_eq!(reaching(&simulation, PodState::Absent).len(), 3);
    assert_eq!(reaching(&simulation, PodState::Ready).len(), 3 + 1 + 4);
}

#[test]
fn a_deletion_takes_the_pods_and_counts_the_claims() {
    let simulation = run(&[], json!({"delete": "ledger"}));
    assert_eq!(reaching(&simulation, PodState::Absent).len(), 3);
    assert_eq!(story(&simulation).last(), Some(&"Cluster ledger is gone, with 3 claims deleted and 0 kept."));
}

#[test]
fn what_is_not_played_is_named() {
    let unknown = run(&[request("Backup", ""), grow()], json!({}));
    assert_eq!(
        omissions(&unknown),
        ["the timeline leaves out request `backup`, because podplan does not know what it does"]
    );
    assert_eq!((unknown.plans.len(), endings(&unknown)), (2, vec!["Succeed"]));

    let off_course = run(&[grow(), restart(), request("Stop", "")], json!({"cancelAt": 6}));
    assert_eq!((omissions(&off_course).len(), endings(&off_course)), (2, vec!["Cancelled"]));
}

#[test]
#[cfg_attr(debug_assertions, ignore = "slow unless optimised")]
fn a_recorded_change_is_played_with_the_pods_of_its_plan_or_not_at_all() {
    let mut played = 0;
    for recording in ["recordings/0.9.5", "recordings/1.0.2"].into_iter().flat_map(support::vectors) {
        let (id, change) = (&recording["id"], &recording["change"]);
        let mut objects = recording["state"].as_array().unwrap().clone();
        let mut options = json!({"release": recording["release"]});
        match recording["kind"].as_str().unwrap() {
            _ if change["spec"]["type"] == "HorizontalScaling" => continue,
            "delete" => options["delete"] = change["metadata"]["name"].clone(),
            _ => objects.push(change.clone()),
        }
        let simulation = simulate(&Input::from_values(objects), &serde_json::from_value(options).unwrap());
        let plan = simulation.plans.last().unwrap();
        let starts_elsewhere = omissions(&simulation).iter().any(|why| why.contains("differ from the spec"));
        if !plan.ok || recording["observed"]["cameToRest"] == false || starts_elsewhere {
            assert!(
                simulation.timeline.is_empty() && !(plan.ok && omissions(&simulation).is_empty()),
                "{id}"
            );
            continue;
        }
        played += 1;
        let counts =
            [PodState::Ready, PodState::Absent].map(|state| reaching(&simulation, state).len() as i64);
        let totals = &plan.totals;
        assert_eq!(
            counts,
            [totals.pods_created + totals.pods_restarted, totals.pods_deleted],
            "{id}: {:?}",
            omissions(&simulation)
        );
    }
    assert!(played > 50, "{played}");
}
