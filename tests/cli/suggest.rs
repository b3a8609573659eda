//! `podplan suggest`: each flag reaches the goal, and what it prints can be planned.

use crate::run::{CLUSTER, Folder, assert_contains, items, shell};
use crate::support::repository;

#[test]
fn planning_a_suggestion_reaches_its_goal() {
    let cluster = CLUSTER.replace(
        "replicas: 3",
        "replicas: 3\n      offlineInstances: [demo-db-1]\n    - {name: proxy, replicas: 1}",
    );
    let folder = Folder::new().with("cluster.yaml", cluster);
    let goals: [(&str, &[&str], &[&str]); 6] = [
        ("--component proxy --replicas 2", &["demo-proxy-1"], &[]),
        ("--remove demo-db-0 --remove demo-db-2", &[], &["demo-db-0", "demo-db-2"]),
        ("--replace demo-db-0", &["demo-db-4"], &["demo-db-0"]),
        ("--restore demo-db-1", &["demo-db-1"], &[]),
        ("--component db --template large=1", &["demo-db-large-0"], &[]),
        ("--component db --replicas 2 --keep demo-db-3", &[], &["demo-db-2"]),
    ];
    for (goal, created, deleted) in goals {
        let outcome = folder.run(&format!("podplan suggest -f . {goal} | podplan plan -o json -f . -f -"));
        assert_eq!(outcome.pods("create"), created, "{goal}: {outcome:#?}");
        assert_eq!(outcome.pods("delete"), deleted, "{goal}: {outcome:#?}");
        assert_contains(&outcome.stderr, "Accepted");
    }
}

#[test]
fn the_leader_is_kept_and_shards_are_counted() {
    let plan = |example: &str, goal: &str| {
        let line =
            format!("podplan suggest -f 1-state.yaml {goal} | podplan plan -o json -f 1-state.yaml -f -");
        shell(&repository("examples/manifests").join(example), &line)
    };
    assert_eq!(plan("lose-primary", "--replicas 2 --keep-leader").pods("delete"), ["billing-pg-1"]);
    assert_eq!(plan("sharded-redis", "--shards 5").json()["plans"][0]["components"][0]["after"]["shards"], 5);
}

#[test]
fn the_form_and_the_name_can_be_chosen() {
    let folder = Folder::new().with("cluster.yaml", CLUSTER);
    assert_contains(&folder.run("podplan suggest -f . --replicas 4 --name grow").stdout, "  name: grow\n");
    let patch = folder.run("podplan suggest -f . --replicas 4 --as patch").stdout;
    let edit = Folder::new().with("1.yaml", CLUSTER).with("2.yaml", &patch).run("podplan plan -o json -f .");
    assert_eq!(edit.json()["plans"][0]["kind"], "edit");
    assert_eq!(edit.pods("create"), ["demo-db-3"]);
    assert_eq!(folder.run("podplan suggest -f . --replicas 4 --as patch -o json").json()["text"], patch);
}

#[test]
fn a_wrong_goal_prints_no_yaml() {
    let folder = Folder::new().with("cluster.yaml", CLUSTER);
    for (goal, status, words) in [
        ("--replicas +2", 2, "the total"),
        ("--replicas -1", 2, "the total"),
        ("--template large", 2, "large=2"),
        ("--template a=1 --template a=2", 2, "two sizes"),
        ("--storage 1Gi --storage 2Gi", 2, "two sizes"),
        ("--memory 512m", 1, "`512Mi`"),
        ("--remove demo-bd-1", 1, "`demo-db-1`"),
    ] {
        let outcome = folder.run(&format!("podplan suggest -f . {goal}"));
        assert_eq!((outcome.status, outcome.stdout.as_str()), (status, ""), "{goal}");
        assert_contains(&outcome.stderr, words);
    }
}

#[test]
fn steps_are_planned_as_a_chain() {
    let state = std::fs::read_to_string(repository("examples/manifests/lose-primary/1-state.yaml")).unwrap();
    let state = state.replace("  roles:", "  lifecycleActions: {switchover: {exec: {}}}\n  roles:");
    let folder = Folder::new().with("1-state.yaml", state);
    let types = |goal: &str| {
        let line =
            format!("podplan suggest -f 1-state.yaml {goal} | podplan plan -o json -f 1-state.yaml -f -");
        let outcome = folder.run(&line);
        assert_eq!(outcome.status, 0, "{goal}: {outcome:#?}");
        let report = outcome.json();
        let types = items(&report["plans"]).iter().map(|plan| plan["type"].as_str().unwrap_or("edit"));
        types.collect::<Vec<_>>().join(" ")
    };
    assert_eq!(types("--cpu 4 --memory 16Gi --storage data=80Gi"), "VerticalScaling VolumeExpansion");
    assert_eq!(types("--cpu 4 --storage 80Gi --as patch"), "edit");
    assert_eq!(types("--remove billing-pg-1 --keep-disks"), "edit HorizontalScaling");
    assert_eq!(types("--replace billing-pg-1"), "HorizontalScaling HorizontalScaling");
    assert_eq!(types("--replace billing-pg-1 --one-step"), "HorizontalScaling");
    assert_eq!(types("--switchover"), "Switchover");
    assert_eq!(types("--switchover billing-pg-0 --replicas 2"), "Switchover HorizontalScaling");
}
