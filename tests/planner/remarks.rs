//! What a plan says of its input, and of what it had to assume.

use podplan::{Code, Input, Options};

use crate::fixtures::*;

fn grow() -> String {
    request("scaleOut: {replicaChanges: 1}")
}

fn within(text: &str, namespace: &str) -> String {
    text.replace("metadata: {", &format!("metadata: {{namespace: {namespace}, "))
}

#[test]
fn entries_under_another_type_are_not_dropped_in_silence() {
    let report =
        report(&[&cluster("replicas: 3"), &grow(), &grow().replace("HorizontalScaling", "ScaleOut")]);
    let found: Vec<_> = report.diagnostics.iter().map(|found| (found.code, found.path.as_str())).collect();
    assert_eq!((report.plans.len(), found), (2, vec![(Code::OBJECT_IGNORED, "spec.type")]));
    assert_eq!(pods(&report.plans[1]), "invalid-value");
}

#[test]
fn a_repeated_name_is_noted_where_the_second_request_could_not_be_created() {
    let noted = |documents: &[&str], each: bool| {
        let mut options = Options::default();
        options.each = each;
        let report = podplan::plan(&Input::from_text(documents.concat()), &options);
        assert!(report.ok);
        report.plans.iter().map(|plan| !said(plan, Code::REQUEST_EXISTS).is_empty()).collect::<Vec<_>>()
    };
    let (present, generated) = (cluster("replicas: 3"), grow().replace("{name:", "{generateName:"));
    assert_eq!(noted(&[&present, &grow(), &grow()], false), [false, true]);
    assert_eq!(noted(&[&present, &grow(), &grow()], true), [false, false]);
    assert_eq!(noted(&[&present, &generated, &generated], false), [false, false]);
    let both = present + &grow();
    assert_eq!(noted(&[&within(&both, "a"), &within(&both, "b")], false), [false, false]);
}

#[test]
fn a_change_that_fits_several_clusters_says_so() {
    let present = within(&cluster("replicas: 5"), "a") + &within(&cluster("replicas: 2"), "b");
    for change in [grow(), edit(&db("replicas: 3"))] {
        assert!(said(&last(&[&present, &change]), Code::UNCHECKED).contains("several Clusters"));
        assert!(!said(&last(&[&present, &within(&change, "b")]), Code::UNCHECKED).contains("several"));
    }
}

#[test]
fn deleting_pods_asks_for_the_definition_even_if_no_count_changes() {
    let fields = "replicas: 3, componentDef: db";
    let swap = edit(&db(&format!("{fields}, offlineInstances: [demo-db-1]")));
    let cancel = request_with("first", "cancel: true,", "{componentName: db, scaleOut: {replicaChanges: 1}}")
        + "status: {phase: Running, lastConfiguration: {components: {db: {replicas: 2}}}}\n";
    for change in [swap, cancel] {
        let asks = |supplied: &str| {
            said(&last(&[&cluster(fields), supplied, &change]), Code::UNCHECKED)
                .contains("ComponentDefinition `db`")
        };
        assert!(asks("") && !asks(&definition("db", "")));
    }
}

#[test]
fn a_topology_may_put_back_what_an_edit_leaves_out() {
    let is_noted = |fields: &str| {
        let present = running(&format!("{fields} componentSpecs: [{{name: db}}, {{name: sentinel}}]"));
        let plan = last(&[&present, &edit(&format!("{fields} {}", db("")))]);
        assert_eq!(pods(&plan), "-demo-sentinel-0");
        said(&plan, Code::UNCHECKED).contains("puts component `sentinel` back")
    };
    assert!(is_noted("clusterDef: redis,") && !is_noted(""));
}

#[test]
fn an_edit_of_claim_templates_is_not_called_idle() {
    let present = cluster(&format!("replicas: 3, {DISK}"));
    let edited = |fields: &str| last(&[&present, &edit(&db(&format!("replicas: 3, {fields}")))]);
    assert_eq!(warnings(&edited("")), ["volume-change-ignored"]);
    let grown = edited(&DISK.replace("10Gi", "20Gi"));
    assert_eq!((warnings(&grown), grown.totals.volumes_resized), (vec![], 3));
    assert_eq!(warnings(&last(&[&present, &present])), ["no-change"]);
}

const ASKS_FOR_CLAIMS: &str = "needs its PersistentVolumeClaims";

fn claim(ordinal: u32) -> String {
    let labels = "labels: {app.kubernetes.io/instance: demo, apps.kubeblocks.io/component-name: db}";
    object("v1", "PersistentVolumeClaim", &format!("name: data-demo-db-{ordinal}, {labels}"), "")
}

/// How many claims are new and how many reused, and whether that is a guess.
fn new_claims(documents: &[&str]) -> (i64, usize, bool) {
    let plan = last(documents);
    let is_guess = said(&plan, Code::UNCHECKED).contains(ASKS_FOR_CLAIMS);
    (plan.totals.volumes_created, plan.components[0].volumes.reuse.len(), is_guess)
}

#[test]
fn a_claim_that_may_have_been_retained_is_new_only_by_assumption() {
    let retaining = cluster(&format!(
        "replicas: 1, persistentVolumeClaimRetentionPolicy: {{whenScaled: Retain}}, {DISK}"
    ));
    assert_eq!(new_claims(&[&retaining, &grow()]), (1, 0, true));
    assert_eq!(new_claims(&[&retaining, &claim(0), &grow()]), (1, 0, false));
    assert_eq!(new_claims(&[&retaining, &claim(1), &grow()]), (0, 1, false));
    assert_eq!(new_claims(&[&cluster(&format!("replicas: 1, {DISK}")), &grow()]), (1, 0, false));
}

#[test]
fn starting_reuses_only_the_claims_that_there_were() {
    let (stopped, started) = (format!("replicas: 2, stop: true, {DISK}"), format!("replicas: 3, {DISK}"));
    assert_eq!(new_claims(&[&cluster(&stopped), &edit(&db(&started))]), (1, 2, true));
    assert_eq!(new_claims(&[&cluster(&stopped), &claim(0), &edit(&db(&started))]), (2, 1, false));
    let sharded =
        |fields: &str| edit(&format!("shardings: [{{name: db, shards: 4, template: {{{fields}}}}}]"));
    assert_eq!(new_claims(&[&sharded(&stopped), &sharded(&started)]).0, 4);
}

#[test]
fn a_size_that_cannot_be_read_is_said_to_be_left_out() {
    let plan = last(&[&cluster(&DISK.replace("10Gi", "10GB")), &grow()]);
    assert!(said(&plan, Code::UNCHECKED).contains("the storage of `db`"));
}

#[test]
fn a_request_after_a_rollback_waits_for_it_and_starts_from_its_result() {
    let queue = r#"{name: demo, annotations: {kubeblocks.io/ops-request: '[{"name":"first","type":"HorizontalScaling"}]'}}"#;
    let busy = cluster("replicas: 4").replace("{name: demo}", queue).replace("Running", "Updating");
    let cancel = request_with("first", "cancel: true,", "{componentName: db, scaleOut: {replicaChanges: 1}}")
        + "status: {phase: Running, lastConfiguration: {components: {db: {replicas: 3}}}}\n";
    let plan = last(&[&busy, &cancel, &grow()]);
    assert_eq!(pods(&plan), "+3");
    assert!(said(&plan, Code::WAITS_IN_QUEUE).ends_with("behind `first`; this plan is for its result"));
}

#[test]
fn after_shards_are_added_only_those_sure_to_go_are_named() {
    let present =
        running("shardings: [{name: db, shards: 3, template: {}}]") + &shards(&["aaa", "bbb", "ccc"]);
    let plan = last(&[&present, &request("shards: 4"), &request("shards: 2")]);
    assert!(said(&plan, Code::REMOVES_SHARD).ends_with("`demo-db-ccc` and 1 more"));
    let unchecked = said(&plan, Code::UNCHECKED);
    assert!(unchecked.contains("random names") && !unchecked.contains("Components"), "{unchecked}");
}
