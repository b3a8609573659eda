//! `simulate`, from input to timeline.

use std::collections::BTreeSet;

use podplan::simulate::{Actor, PodState, SimulateOptions, Simulation, simulate};
use podplan::{Input, Options, Report, plan};
use serde_json::{Value, json};

use crate::support;
use crate::world::*;

fn cluster(spec: Value) -> Value {
    json!({"apiVersion": "apps.kubeblocks.io/v1", "kind": "Cluster", "metadata": {"name": "shop"}, "spec": spec})
}

fn manifest(name: &str, entry: Value, spec: Value) -> Value {
    let mut manifest = request(entry, spec);
    (manifest["apiVersion"], manifest["kind"]) =
        ("operations.kubeblocks.io/v1alpha1".into(), "OpsRequest".into());
    manifest["metadata"]["name"] = name.into();
    manifest
}

fn run(objects: Vec<Value>, options: Value) -> Simulation {
    simulate(&Input::from_values(objects), &serde_json::from_value(options).unwrap())
}

fn run_one(entry: Value, options: Value) -> Simulation {
    run(vec![cluster(with_db(json!({}))), manifest("a", entry, json!({}))], options)
}

fn endings(simulation: &Simulation) -> Vec<&str> {
    simulation.requests.iter().map(|request| request.phase.as_str()).collect()
}

fn pods(simulation: &Simulation, state: PodState) -> BTreeSet<&str> {
    let by_workload = simulation.timeline.iter().filter(|step| step.actor == Actor::Workload);
    by_workload
        .flat_map(|step| &step.pods)
        .filter(|pod| pod.state == state)
        .map(|pod| pod.name.as_str())
        .collect()
}

fn codes(simulation: &Simulation) -> Vec<&str> {
    simulation
        .diagnostics
        .iter()
        .map(|diagnostic| diagnostic.code.as_str())
        .filter(|code| *code != "unchecked")
        .collect()
}

/// The request ends as its plan says, and where nothing else is going on, the planned pods come and go.
#[track_caller]
fn assert_as_planned(input: &Input, id: &str) {
    let mut options = Options::default();
    options.deny = vec!["phantom-instance".into(), "overlaps-running-request".into()];
    let report: Report = plan(input, &options);
    let simulation = simulate(input, &SimulateOptions::default());
    assert!(!codes(&simulation).contains(&"request-stalls"), "{id}: {:?}", simulation.diagnostics);
    let [planned] = &report.plans[..] else { return };
    // A queue of requests that were not supplied empties at once.
    if planned.diagnostics.iter().any(|diagnostic| diagnostic.code.as_str() == "queue-full") {
        return;
    }
    let Some(request) =
        simulation.requests.iter().rfind(|request| Some(&request.name) == planned.request.as_ref())
    else {
        return assert_eq!(simulation.ok, report.ok, "{id}");
    };
    // A plan takes the Backup on trust, but no Backup can fill a component that has no claims.
    if planned.ok && request.message.contains("the claims are none") {
        return assert_eq!(request.phase, "Failed", "{id}");
    }
    assert_eq!(request.phase == "Failed", !planned.ok, "{id}: {request:?}");
    if planned.ok
        && simulation.requests.len() == 1
        && planned.components.iter().all(|component| component.shard_changes.is_none())
    {
        assert!(simulation.ok, "{id}: {request:?}");
        let created =
            planned.components.iter().flat_map(|component| &component.create).map(|pod| pod.name.as_str());
        let deleted =
            planned.components.iter().flat_map(|component| &component.delete).map(|pod| pod.name.as_str());
        assert_eq!(pods(&simulation, PodState::Starting), created.collect(), "{id}");
        assert_eq!(pods(&simulation, PodState::Absent), deleted.collect(), "{id}");
    }
}

#[test]
#[cfg_attr(debug_assertions, ignore = "slow unless optimised")]
fn every_vector_ends_as_planned() {
    for case in support::vectors("plan") {
        assert_as_planned(
            &Input::from_values(case["objects"].as_array().unwrap().clone()),
            &text(&case["id"]),
        );
    }
}

#[test]
#[cfg_attr(debug_assertions, ignore = "slow unless optimised")]
fn every_published_example_of_any_release_ends_as_planned() {
    let Some(examples) = support::shared("kubeblocks/examples") else { return };
    let read = |name: &Value| std::fs::read_to_string(examples.join(text(name))).unwrap();
    for line in read(&"expected.jsonl".into()).lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        assert_as_planned(
            &Input::from_text([read(&case["cluster"]), read(&case["request"])].join("\n---\n")),
            line,
        );
    }
}

#[test]
fn the_timeline_has_every_phase_pod_state_and_event_in_order() {
    let simulation = run_one(out(1), json!({}));
    let mut phases: Vec<_> =
        simulation.timeline.iter().map(|step| (&*step.requests[0].phase, &*step.cluster_phase)).collect();
    phases.dedup();
    let expected = [
        ("Pending", "Running"),
        ("Creating", "Running"),
        ("Running", "Running"),
        ("Running", "Updating"),
        ("Succeed", "Updating"),
        ("Succeed", "Running"),
    ];
    assert_eq!(phases, expected);
    let changes = simulation
        .timeline
        .iter()
        .flat_map(|step| step.pods.iter().map(|pod| (step.time, pod.state, &*pod.progress)));
    let expected = [
        (0, PodState::Absent, "Pending"),
        (5, PodState::Starting, "Pending"),
        (5, PodState::Starting, "Processing"),
        (10, PodState::Ready, "Processing"),
        (10, PodState::Ready, "Succeed"),
    ];
    assert_eq!(changes.collect::<Vec<_>>(), expected);
    assert_eq!(simulation.timeline.iter().flat_map(|step| &step.events).count(), 6);
    assert!(simulation.ok);
}

#[test]
fn a_failing_pod_or_restore_fails_the_request() {
    let simulation = run_one(out(2), json!({"failPods": ["shop-db-3"]}));
    let last = simulation.timeline.last().unwrap();
    assert_eq!(
        (simulation.ok, endings(&simulation), last.time, &*last.cluster_phase),
        (false, vec!["Failed"], 130, "Abnormal")
    );
    assert_eq!(endings(&run_one(from_backup(1), json!({}))), ["Succeed"]);
    assert_eq!(endings(&run_one(from_backup(1), json!({"failRestore": true}))), ["Failed"]);
}

#[test]
fn a_cancel_at_any_step_keeps_the_steps_before_it_and_leaves_no_new_pod() {
    for entry in [out(2), from_backup(1)] {
        let whole = run_one(entry.clone(), json!({}));
        for step in whole
            .timeline
            .iter()
            .filter(|step| step.requests[0].phase != "Succeed")
            .map(|step| step.step as usize)
        {
            let cancelled = run_one(entry.clone(), json!({"cancelAt": step}));
            assert_eq!(json!(cancelled.timeline[..=step]), json!(whole.timeline[..=step]));
            assert_eq!((cancelled.ok, endings(&cancelled)), (true, vec!["Cancelled"]), "at {step}");
            assert_eq!(pods(&cancelled, PodState::Starting), pods(&cancelled, PodState::Absent), "at {step}");
        }
    }
}

#[test]
fn a_second_request_queues_or_if_forced_meets_the_first() {
    let second = |spec| manifest("b", shrink(1), spec).to_string();
    let queued = run_one(out(1), json!({"second": second(json!({}))}));
    assert_eq!(endings(&queued), ["Succeed", "Succeed"]);
    assert!(queued.timeline.iter().any(|step| step.summary == "Request b joins the queue and waits."));
    assert_eq!(
        endings(&run_one(out(1), json!({"second": second(json!({"force": true}))}))),
        ["Succeed", "Failed"]
    );
    assert_eq!(
        endings(&run_one(out(1), json!({"second": second(json!({"force": true})), "secondAt": 99}))),
        ["Succeed", "Succeed"]
    );
}

#[test]
fn options_that_cannot_be_used_or_do_nothing_are_reported() {
    for options in [json!({"failPods": ["shop-db-0"]}), json!({"cancelAt": 99}), json!({"failRestore": true})]
    {
        let simulation = run_one(out(1), options);
        assert_eq!((simulation.ok, codes(&simulation)), (true, vec!["option-unused"]));
    }
    for (options, code) in [
        (json!({"second": "a: ["}), "invalid-syntax"),
        (json!({"second": cluster(json!({})).to_string()}), "invalid-option"),
        (json!({"deny": ["nope"]}), "invalid-option"),
    ] {
        let simulation = run_one(out(1), options);
        assert_eq!((simulation.ok, codes(&simulation), simulation.timeline.len()), (false, vec![code], 0));
    }
}

#[test]
fn edits_and_requests_follow_one_another() {
    let mut edited = with_db(json!({"replicas": 4}));
    edited["componentSpecs"][1] = json!({"name": "cache", "replicas": 1});
    let objects = vec![
        cluster(with_db(json!({}))),
        cluster(edited),
        manifest("a", offline("shop-db-3"), json!({})),
        manifest("a", out(1), json!({})),
    ];
    let simulation = run(objects, json!({}));
    assert_eq!(endings(&simulation), ["Succeed", "Succeed"]);
    assert_eq!(
        Vec::from_iter(pods(&simulation, PodState::Ready)),
        ["shop-cache-0", "shop-db-3", "shop-db-4"]
    );
    assert_eq!(
        Vec::from_iter(pods(&simulation, PodState::Absent)),
        ["shop-db-3", "shop-proxy-0", "shop-proxy-1"]
    );
}

#[test]
fn a_request_under_way_is_played_to_its_end_or_rolled_back() {
    for (cancel, phase) in [(false, "Succeed"), (true, "Cancelled")] {
        let mut running = manifest("a", out(1), json!({"cancel": cancel}));
        running["status"] =
            json!({"phase": "Running", "lastConfiguration": {"components": {"db": {"replicas": 3}}}});
        let simulation = run(vec![cluster(with_db(json!({"replicas": 4}))), running], json!({}));
        assert_eq!((simulation.ok, endings(&simulation)), (true, vec![phase]));
    }
}

#[test]
#[cfg_attr(debug_assertions, ignore = "slow unless optimised")]
fn the_most_replicas_and_shards_take_few_steps_and_more_are_refused() {
    let simulation = run_one(out(16_381), json!({}));
    assert_eq!(
        (&*simulation.requests[0].progress, pods(&simulation, PodState::Ready).len()),
        ("16381/16381", 16_381)
    );
    assert!(simulation.timeline.len() < 20);
    let simulation = run(vec![cluster(with_sharding()), manifest("a", shards(2_048), json!({}))], json!({}));
    assert_eq!((simulation.ok, &*simulation.requests[0].progress), (true, "2045/2045"));

    let huge = [
        with_db(json!({"replicas": i32::MAX})),
        json!({"shardings": [{"name": "db", "shards": i32::MAX, "template": {}}]}),
    ];
    for spec in huge {
        let simulation = run(vec![cluster(spec), manifest("a", shrink(1), json!({}))], json!({}));
        assert!(!simulation.ok && codes(&simulation).contains(&"simulation-too-large"));
    }
}

#[test]
fn the_manual_shows_the_steps_that_its_example_takes() {
    let manual = std::fs::read_to_string(support::repository("examples/manifests/README.md")).unwrap();
    let folder = support::repository("examples/manifests/scale-out");
    let mut paths: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "yaml"));
    paths.sort();
    let texts: Vec<String> = paths.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect();
    assert!(manual.contains("podplan simulate -f scale-out --cancel-at 7"));
    let options = serde_json::from_value(json!({"cancelAt": 7})).unwrap();
    for step in simulate(&Input::from_text(texts.join("\n---\n")), &options).timeline {
        let start = format!("{:>4} {:>5}s  {}", step.step, step.time, step.cluster_phase);
        assert!(
            manual.lines().any(|line| line.starts_with(&start) && line.ends_with(&step.summary)),
            "{step:?}"
        );
    }
}
