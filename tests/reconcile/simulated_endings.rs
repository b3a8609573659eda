//! How a simulation ends, and the plans of what it did.

use podplan::Input;
use podplan::plan::{ChangeKind, Fate, Plan};
use podplan::simulate::{CancelResult, Ending, PodState, Simulation, simulate};
use serde_json::{Value, json};

use crate::support;

fn example(folder: &str) -> String {
    let read =
        |file| std::fs::read_to_string(support::repository("examples/manifests").join(folder).join(file));
    ["1-state.yaml", "2-change.yaml"].map(|file| read(file).unwrap()).join("\n---\n")
}

fn run(text: &str, options: Value) -> Simulation {
    simulate(&Input::from_text(text), &serde_json::from_value(options).unwrap())
}

fn unnamed_shards(entry: &str) -> String {
    format!(
        "{{apiVersion: apps.kubeblocks.io/v1, kind: Cluster, metadata: {{name: kv}}, spec: {{shardings: [{{name: s, shards: 3,
          template: {{name: r, replicas: 3, volumeClaimTemplates: [{{name: data, spec: {{resources: {{requests: {{storage: 1Gi}}}}}}}}]}}}}]}}}}
---
{{apiVersion: operations.kubeblocks.io/v1alpha1, kind: OpsRequest, metadata: {{name: scale}},
          spec: {{clusterName: kv, type: HorizontalScaling, horizontalScaling: [{{componentName: s, {entry}}}]}}}}"
    )
}

fn count(simulation: &Simulation, state: PodState) -> i64 {
    let steps = simulation.timeline.iter().filter(|step| step.actor == podplan::simulate::Actor::Workload);
    steps.flat_map(|step| &step.pods).filter(|pod| pod.state == state).count() as i64
}

fn says(plan: &Plan, words: &str) -> bool {
    plan.diagnostics.iter().any(|found| found.message.contains(words))
}

#[test]
#[cfg_attr(debug_assertions, ignore = "slow unless optimised")]
fn wherever_a_scale_is_cancelled_the_outcome_has_the_pods_that_moved() {
    let texts =
        ["scale-out", "offline-pod", "mixed-templates", "lose-primary", "legacy-request"].map(example);
    let sharded = ["scaleIn: {replicaChanges: 2}", "scaleOut: {replicaChanges: 2}"].map(unnamed_shards);
    for text in texts.iter().chain(&sharded) {
        let mut rollbacks = 0;
        for step in run(text, json!({})).timeline.iter().filter(|step| step.can_cancel) {
            let simulation = run(text, json!({"cancelAt": step.step}));
            if simulation.cancel != Some(CancelResult::Accepted) {
                assert_eq!(
                    (simulation.cancel, simulation.ending),
                    (Some(CancelResult::TooLate), Ending::Finished)
                );
                continue;
            }
            let outcome = simulation.outcome.as_ref().unwrap();
            let totals = outcome.totals.as_ref().unwrap();
            let moved = [PodState::Starting, PodState::Terminating].map(|state| count(&simulation, state));
            assert_eq!([totals.pods_created, totals.pods_deleted], moved, "step {} of {text}", step.step);
            assert!(outcome.ok && simulation.ending == Ending::Cancelled);
            assert_eq!(simulation.timeline.last().unwrap().change, Some(outcome.plans.len() as u32 - 1));
            match &outcome.plans[..] {
                [done, rollback] => {
                    rollbacks += 1;
                    assert_eq!(rollback.kind, ChangeKind::Rollback);
                    assert_eq!(says(rollback, "back empty"), done.totals.volumes_deleted > 0);
                }
                plans => assert!(plans.len() == 1 && !says(&plans[0], "loses"), "{plans:#?}"),
            }
        }
        assert!(rollbacks > 0, "{text}");
    }
}

#[test]
fn a_cancel_that_is_declined_or_late_says_so() {
    let declined = run(&example("sharded-redis"), json!({"cancelAt": 6}));
    assert_eq!((declined.cancel, declined.ending), (Some(CancelResult::Declined), Ending::Finished));
    assert!(declined.outcome.is_none());
    assert_eq!(run(&example("scale-out"), json!({"cancelAt": 99})).cancel, Some(CancelResult::TooLate));
}

#[test]
fn a_request_hangs_under_kubeblocks_and_finishes_under_podplan() {
    let theirs = run(&example("flat-ordinals"), json!({"controller": "kubeblocks"}));
    assert_eq!((theirs.ending, theirs.ok, &*theirs.requests[0].phase), (Ending::Waiting, false, "Running"));
    assert_eq!(count(&theirs, PodState::Ready), 1);
    assert!(theirs.controllers_differ && theirs.timeline.last().unwrap().summary.contains("never comes"));

    let ours = run(&example("flat-ordinals"), json!({"controller": "podplan"}));
    assert_eq!((ours.ending, &*ours.requests[0].phase), (Ending::Finished, "Succeed"));
    assert!(!says(&ours.outcome.unwrap().plans[0], "never comes"));
}

#[test]
fn pods_that_are_held_up_do_not_move_under_either_controller() {
    let text = example("rolling-restart").replacen("status: \"True\"", "status: \"False\"", 1);
    for controller in ["kubeblocks", "podplan"] {
        let simulation = run(&text, json!({"controller": controller}));
        assert_eq!((simulation.ending, count(&simulation, PodState::Terminating)), (Ending::Waiting, 0));
    }
}

#[test]
fn a_rollout_that_fails_restarts_only_the_pods_that_it_reached() {
    let simulation = run(&example("rolling-restart"), json!({"failPods": ["ledger-pg-2"]}));
    assert_eq!(simulation.ending, Ending::Failed);
    assert_eq!(simulation.outcome.unwrap().totals.unwrap().pods_restarted, 1);
}

#[test]
fn pods_of_unnamed_shards_have_their_place_in_the_map() {
    for (entry, fate) in [
        ("shards: 4", Fate::Created),
        ("shards: 2", Fate::Deleted),
        ("scaleIn: {replicaChanges: 1}", Fate::Kept),
    ] {
        let timeline = run(&unnamed_shards(entry), json!({})).timeline;
        let places: Vec<_> =
            timeline.iter().flat_map(|step| &step.pods).map(|pod| pod.drawn_as.as_ref().unwrap()).collect();
        assert!(places.iter().all(|place| place.shard == fate));
        assert!(places.iter().any(|place| place.name == "kv-s-???-2"));
    }
}
