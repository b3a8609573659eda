//! Claims that grow, cannot, or are left behind; and Clusters that come and go.

use podplan::api::Kind;
use podplan::plan::{ChangeKind, Plan};
use podplan::{Code, Input, Options};
use serde_json::json;

use crate::fixtures::*;

fn sized(size: &str) -> String {
    format!("replicas: 2, {}", DISK.replace("10Gi", size))
}

fn class(can_expand: bool) -> String {
    let metadata = "name: standard, annotations: {storageclass.kubernetes.io/is-default-class: 'true'}";
    object("storage.k8s.io/v1", "StorageClass", metadata, &format!("allowVolumeExpansion: {can_expand}"))
}

#[test]
fn growth_starts_from_the_real_sizes_and_needs_a_class_that_expands() {
    let grown = |more: &str| {
        last(&[&cluster(&sized("10Gi")), &bound_claim(0, "15Gi", ""), more, &edit(&db(&sized("20Gi")))])
    };
    let plan = grown(&class(true));
    let expected = json!([{"name": "data-demo-db-0", "from": "15Gi", "to": "20Gi"}, {"name": "data-demo-db-1", "from": "10Gi", "to": "20Gi"}]);
    assert_eq!(
        (json!(plan.components[0].volumes.resize), plan.totals.capacity.storage.to_string()),
        (expected, "15Gi".into())
    );
    assert_eq!(plan.diagnostics, []);
    assert_eq!(pods(&grown(&class(false))), "volume-not-expandable");
    assert!(said(&grown(""), Code::UNCHECKED).contains("the default StorageClass"));
}

#[test]
fn a_smaller_template_wedges_or_is_ignored() {
    let documents = [cluster(&sized("50Gi")), edit(&db(&sized("10Gi")))].concat();
    assert_eq!([pods(&last(&[&documents])), pods(&last_on("1.0", &[&documents]))], ["volume-shrinks"; 2]);
    assert_eq!(warnings(&last_on("main", &[&documents])), ["volume-change-ignored"]);
}

#[test]
fn a_renamed_template_or_another_class_leaves_the_data_where_it_is() {
    let edited = |fields: String| last(&[&cluster(&sized("10Gi")), &edit(&db(&fields))]);
    let renamed = edited(sized("10Gi").replace("data", "store"));
    assert!(said(&renamed, Code::VOLUME_CHANGE_IGNORED).contains("drops the claim template `data`"));
    assert_eq!((renamed.totals.volumes_created, renamed.totals.volumes_deleted), (2, 0));
    assert_eq!(
        warnings(&edited(sized("10Gi").replace("spec: {", "spec: {storageClassName: fast, "))),
        ["volume-change-ignored"]
    );
}

#[test]
fn a_retained_volume_outlives_its_claim() {
    let volume =
        object("v1", "PersistentVolume", "name: pv", "spec: {persistentVolumeReclaimPolicy: Retain}");
    let plan = last(&[
        &cluster(&sized("10Gi")),
        &bound_claim(1, "10Gi", "volumeName: pv"),
        &volume,
        &request("scaleIn: {replicaChanges: 1}"),
    ]);
    assert_eq!(plan.components[0].volumes.delete[0].reclaim_policy.as_deref(), Some("Retain"));
    assert!(
        said(&plan, Code::DELETES_VOLUMES)
            .ends_with("loses 1 volume claim: `data-demo-db-1` (10Gi, its volume is retained)")
    );
}

#[test]
fn a_claim_in_another_namespace_says_nothing_of_these() {
    let present = cluster(&format!("{}, stop: true", sized("10Gi"))).replace("demo}", "demo, namespace: a}");
    let stranger = bound_claim(7, "10Gi", "").replace("metadata: {", "metadata: {namespace: b, ");
    assert_eq!(last(&[&present, &stranger, &typed("Start", "")]).components[0].volumes.reuse.len(), 2);
}

fn deleted(release: &str, policy: &str, fields: &str) -> Plan {
    let backup = |name: &str, rest: &str| {
        object(
            "dataprotection.kubeblocks.io/v1alpha1",
            "Backup",
            &format!("name: {name}, labels: {{app.kubernetes.io/instance: demo}}"),
            rest,
        )
    };
    let text =
        running(&format!("terminationPolicy: {policy}, {}", db(&format!("{}, {fields}", sized("10Gi")))))
            + &backup("nightly", "status: {phase: Completed}")
            + &backup("archive", "spec: {deletionPolicy: Retain}");
    last_with(
        json!({"delete": "demo", "release": release}),
        &[&if release < "1" { legacy(&text) } else { text }],
    )
}

#[test]
fn a_deletion_follows_the_termination_and_retention_policies() {
    let retain = "persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain}";
    for (release, policy, fields, claims, backups) in [
        ("1.0", "Delete", "", 2, &[][..]),
        ("1.0", "Delete", "stop: true", 2, &[]),
        ("1.0", "WipeOut", retain, 0, &["nightly"]),
        ("0.9", "WipeOut", retain, 2, &["nightly"]),
        ("0.8", "Halt", "", 0, &[]),
    ] {
        let plan = deleted(release, policy, fields);
        assert_eq!(
            (plan.kind, plan.totals.volumes_deleted, plan.totals.volumes_kept),
            (ChangeKind::Delete, claims, 2 - claims),
            "{release} {policy}"
        );
        assert_eq!(
            (json!(plan.backups.delete), plan.backups.keep.len()),
            (json!(backups), 2 - backups.len())
        );
        let has = |code| warnings(&plan).contains(&code);
        assert_eq!(
            [has("deletes-cluster"), has("deletes-all-data"), has("deletes-backups")],
            [true, claims > 0, !backups.is_empty()]
        );
    }
    assert_eq!(
        [pods(&deleted("1.0", "DoNotTerminate", "")), pods(&deleted("0.9", "Halt", ""))],
        ["deletion-refused"; 2]
    );
    assert_eq!(pods(&last_with(json!({"delete": ["other"]}), &[&cluster("")])), "cluster-not-found");
}

#[test]
fn a_cluster_that_is_known_not_to_exist_is_a_creation() {
    let mut options = Options::default();
    options.complete = vec![Kind::Cluster];
    let planned = |fields: &str| {
        let text = edit(&format!("terminationPolicy: Delete, {}", db(fields)));
        podplan::plan(&Input::from_text(text), &options).plans.remove(0)
    };
    let plan = planned(&format!("componentDef: db, {}", sized("10Gi")));
    assert_eq!(
        (plan.kind, pods(&plan).as_str(), plan.totals.volumes_created, warnings(&plan)),
        (ChangeKind::Create, "+0 +1", 2, vec![])
    );
    assert_eq!(pods(&planned("replicas: 2")), "no-definition");
}

#[test]
fn a_template_with_a_larger_claim_than_its_component_wedges_before_1_1() {
    let with = |size: &str| {
        let own = DISK.replace("10Gi", size);
        edit(&db(&format!("replicas: 3, {DISK}, instances: [{{name: big, {own}}}]")))
    };
    let present = cluster(&format!("replicas: 2, {DISK}"));
    for (release, size, expected) in
        [("1.0", "50Gi", vec!["may-never-finish"]), ("1.0", "10Gi", vec![]), ("1.1", "50Gi", vec![])]
    {
        assert_eq!(warnings(&last_on(release, &[&present, &with(size)])), expected, "{release} {size}");
    }
}
