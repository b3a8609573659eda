//! Clusters of `apps.kubeblocks.io/v1`. The cluster tests hold every field against a real API server.

use podplan::Input;
use podplan::api::{Kind, Objects};
use podplan::validate::schema::{Operation, Options, check_object, validate, with_defaults};
use serde_json::{Value, json};

use crate::{NONE, brief, findings, findings_with, object, support};

const V1: &str = "apps.kubeblocks.io/v1";

fn cluster(spec: &str) -> Value {
    object(V1, "Cluster", "shop", &format!("spec: {{terminationPolicy: Delete, {spec}}}"))
}

fn with_component(fields: &str) -> Value {
    cluster(&format!("componentSpecs: [{{name: db, componentDef: mysql, {fields}}}]"))
}

fn with_sharding(fields: &str) -> Value {
    cluster(&format!("shardings: [{{name: part, shardingDef: parts, {fields}}}]"))
}

fn judged_by(release: &str, object: Value) -> Vec<String> {
    let mut options = Options::default();
    options.release = release.parse().ok();
    let found = findings_with(&[object], &options);
    found.iter().map(|finding| finding.replace(" spec.componentSpecs[0].", " .")).collect()
}

fn limited(min: u32, max: u32) -> Value {
    let spec = format!("spec: {{replicasLimit: {{minReplicas: {min}, maxReplicas: {max}}}}}");
    object(V1, "ComponentDefinition", "mysql-8.0", &spec)
}

#[test]
fn each_fault_of_a_component_is_reported_at_its_field() {
    for (fields, expected) in [
        ("replicas: -1", "error invalid-value .replicas"),
        ("replicas: '3'", "error wrong-type .replicas"),
        ("replicas: 2147483648", "error integer-overflow .replicas"),
        ("resources: {limits: {cpu: 0.5}}", "error wrong-type .resources.limits.cpu"),
        ("resources: {limits: {memory: 1GB}}", "error invalid-value .resources.limits.memory"),
        ("issuer: {name: Vault}", "error invalid-value .issuer.name"),
        ("issuer: {secretRef: {name: a, ca: a, cert: a}}", "error missing-field .issuer.secretRef.key"),
        ("volumeClaimTemplates: [{}]", "error missing-field .volumeClaimTemplates[0].name"),
        ("instances: [{name: a}, {name: a}]", "error duplicate-name .instances[1].name"),
        ("instances: [{name: Big}]", "error invalid-value .instances[0].name"),
        ("offlineInstances: [null]", "error wrong-type .offlineInstances"),
        ("replica: 3", "warning unknown-field .replica"),
        ("noCreatePDB: true", "warning unknown-field .noCreatePDB"),
        ("instances: [{name: a, replicas: 2}]", "error templates-exceed-replicas .replicas"),
        ("replicas: 3, ordinals: {discrete: [1, 2]}", "error not-enough-ordinals .ordinals"),
        ("flatInstanceOrdinal: true, ordinals: {discrete: [-1]}", "error negative-ordinal .ordinals"),
        ("replicas: 0", "warning outside-default-limits .replicas"),
    ] {
        assert_eq!(judged_by("main", with_component(fields)), [expected]);
    }
    assert_eq!(findings(&[with_component("replicas: 3.0, resources: {limits: {cpu: '0.5'}}")]), NONE);
}

#[test]
fn each_release_has_fields_of_its_own() {
    let action = "configs: [{name: a, reconfigure: {exec: {command: [reload]}}}]";
    let (flag, peer) = ("configs: [{name: a, reconfigure: true}]", "serviceRefs: [{name: a, cluster: b}]");
    for (fields, release, expected) in [
        (action, "none", None),
        (action, "1.0", None),
        (action, "1.1", None),
        (action, "main", Some("error wrong-type .configs[0].reconfigure")),
        (flag, "none", Some("warning release-dependent .configs[0].reconfigure")),
        (flag, "1.0", Some("error wrong-type .configs[0].reconfigure")),
        (flag, "main", None),
        (peer, "none", None),
        (peer, "1.0.0", None),
        (peer, "1.1", Some("warning unknown-field .serviceRefs[0].cluster")),
        ("ordinals: {discrete: [4]}", "none", Some("warning release-dependent .ordinals")),
        ("ordinals: {discrete: [4]}", "1.0", Some("warning unknown-field .ordinals")),
        ("ordinals: {discrete: [4]}", "1.1.0-beta.3", None),
        ("ordinals: {discrete: 4}", "1.1", Some("error wrong-type .ordinals.discrete")),
        ("flatInstanceOrdinal: false", "none", None),
        ("podUpgradePolicy: StrictInPlace", "1.0.1", Some("warning unknown-field .podUpgradePolicy")),
        ("podUpgradePolicy: StrictInPlace", "1.0.9", None),
        // The operator's rules see only what is stored.
        ("replicas: 3, ordinals: {discrete: [1]}", "1.0", Some("warning unknown-field .ordinals")),
    ] {
        assert_eq!(judged_by(release, with_component(fields)), expected.as_slice(), "{fields} on {release}");
    }
}

#[test]
fn a_stored_cluster_shows_that_its_release_has_a_field() {
    let mut stored = with_component("flatInstanceOrdinal: false");
    stored["status"] = json!({"phase": "Running"});
    assert_eq!(findings(&[stored, with_component("ordinals: {discrete: [4]}")]), NONE);
}

#[test]
fn an_unknown_field_names_the_nearest_one_or_its_release() {
    let help = |fields| {
        validate(&Input::from_values([with_component(fields)]), &Options::default()).diagnostics[0]
            .help
            .clone()
    };
    assert!(help("replica: 3").starts_with("Did you mean `replicas`?"));
    assert!(help("enabledLogs: []").starts_with("It belongs to KubeBlocks 0.7, 0.8 and 0.9."));
}

#[test]
fn defaults_are_filled_only_under_what_is_there_and_nothing_is_lost() {
    let written = cluster(
        "extra: 1, backup: {method: a}, shardings: [{name: a, shards: 2, shardTemplates: [{name: b}]}]",
    );
    let backup = json!({
        "method": "a", "enabled": false, "pitrEnabled": false, "incrementalBackupEnabled": false, "retentionPeriod": "7d",
    });
    let shardings = json!([{"name": "a", "shards": 2, "shardTemplates": [{"name": "b", "replicas": 1}]}]);
    let expected =
        json!({"terminationPolicy": "Delete", "extra": 1, "backup": backup, "shardings": shardings});
    assert_eq!(with_defaults(&written, None)["spec"], expected);
}

#[test]
fn a_definition_is_named_by_all_components_or_by_a_topology() {
    let mixed = cluster("clusterDef: a, componentSpecs: [{name: a, componentDef: a}, {name: b}]");
    assert_eq!(findings(&[mixed]), ["error missing-field spec.componentSpecs[1].componentDef"]);
    assert_eq!(
        findings(&[cluster("componentSpecs: [{name: a}]")]),
        ["error no-definition spec.componentSpecs[0]"]
    );
    assert_eq!(
        findings(&[cluster("shardings: [{name: a, shards: 1, template: {}}]")]),
        ["error no-definition spec.shardings[0]"]
    );
    assert_eq!(findings(&[cluster("shardings: [{name: a, shards: 1, template: {componentDef: a}}]")]), NONE);
    assert_eq!(
        findings(&[cluster("clusterDefinitionRef: a, componentSpecs: [{name: a}]")]),
        ["warning unknown-field spec.clusterDefinitionRef", "warning incomplete-object spec.clusterDef"]
    );
    assert_eq!(findings(&[cluster("topology: a")]), ["error no-definition spec.topology"]);
    assert_eq!(findings(&[cluster("clusterDef: a, componentSpecs: [{name: a}]")]), NONE);
}

#[test]
fn the_topology_has_to_exist_and_cover_every_part() {
    let topologies = "spec: {topologies: [{name: solo, components: [{name: db, compDef: mysql}]}, \
        {name: wide, components: [{name: data, template: true}], shardings: [{name: part}]}]}";
    let definition = object(V1, "ClusterDefinition", "mysql", topologies);
    let check = |spec: &str| {
        findings(&[cluster(&format!("clusterDef: mysql, {spec}")), definition.clone(), limited(2, 5)])
    };
    assert_eq!(check("topology: solo, componentSpecs: [{name: db, replicas: 2}]"), NONE);
    assert_eq!(
        check(
            "topology: wide, componentSpecs: [{name: data-hot}], shardings: [{name: part, shards: 1, template: {}}]"
        ),
        NONE
    );
    assert_eq!(check("topology: none"), ["error unknown-topology spec.topology"]);
    assert_eq!(check("componentSpecs: [{name: db}]"), ["error unknown-topology spec.topology"]);
    assert_eq!(
        check(
            "topology: solo, componentSpecs: [{name: db-hot}], shardings: [{name: part, shards: 1, template: {}}]"
        ),
        ["error not-in-topology spec.componentSpecs[0].name", "error not-in-topology spec.shardings[0].name"]
    );
    // The topology gives the definition, and so the limits.
    assert_eq!(
        check("topology: solo, componentSpecs: [{name: db}]"),
        ["error below-min-replicas spec.componentSpecs[0].replicas"]
    );
}

#[test]
fn a_component_and_a_sharding_cannot_share_a_name() {
    let both = cluster(
        "clusterDef: a, componentSpecs: [{name: db}], shardings: [{name: db, shards: 1, template: {}}]",
    );
    let report = validate(&Input::from_values([both]), &Options::default());
    assert_eq!(brief(&report.diagnostics), ["error duplicate-name spec.shardings[0].name"]);
    assert!(report.objects[0].admitted && !report.objects[0].ok);
}

#[test]
fn replicas_respect_the_definition_that_a_prefix_names() {
    let check =
        |replicas: u32, definition| findings(&[with_component(&format!("replicas: {replicas}")), definition]);
    assert_eq!(check(0, limited(0, 5)), NONE);
    assert_eq!(check(5, limited(0, 5)), NONE);
    assert_eq!(check(6, limited(0, 5)), ["error above-max-replicas spec.componentSpecs[0].replicas"]);
    let unlimited = || object(V1, "ComponentDefinition", "mysql", "spec: {}");
    assert_eq!(check(0, unlimited()), ["error below-min-replicas spec.componentSpecs[0].replicas"]);
    assert_eq!(check(16_384, unlimited()), NONE);
    assert_eq!(check(16_385, unlimited()), ["error above-max-replicas spec.componentSpecs[0].replicas"]);
}

#[test]
fn shards_are_bounded_only_by_a_declared_limit() {
    let definition = |spec| object(V1, "ShardingDefinition", "parts", spec);
    let bounded =
        || definition("spec: {shardsLimit: {minShards: 2, maxShards: 4}, template: {compDef: mysql}}");
    assert_eq!(findings(&[with_sharding("shards: 0, template: {}"), definition("spec: {}")]), NONE);
    assert_eq!(findings(&[with_sharding("shards: 4, template: {}"), bounded()]), NONE);
    assert_eq!(
        findings(&[with_sharding("shards: 5, template: {}"), bounded()]),
        ["error shards-out-of-range spec.shardings[0].shards"]
    );
    assert_eq!(
        judged_by("main", with_sharding("shards: 2, shardTemplates: [{name: a, shards: 3}]")),
        ["error shard-templates-exceed-shards spec.shardings[0].shards"]
    );
    // A shard template's replicas default to 1, whatever the sharding's template says.
    let overridden =
        with_sharding("shards: 2, template: {replicas: 2}, shardTemplates: [{name: a, shards: 1}]");
    assert_eq!(
        findings(&[overridden, bounded(), limited(2, 5)]),
        [
            "error below-min-replicas spec.shardings[0].shardTemplates[0].replicas",
            "warning release-dependent spec.shardings[0].shardTemplates"
        ]
    );
}

#[test]
fn an_absent_definition_is_unchecked_unless_the_input_holds_all() {
    let report = validate(&Input::from_values([with_component("")]), &Options::default());
    assert_eq!(report.diagnostics.iter().map(|found| found.code.as_str()).collect::<Vec<_>>(), ["unchecked"]);
    let mut options = Options::default();
    options.complete = vec![Kind::ComponentDefinition];
    assert_eq!(
        findings_with(&[with_component("")], &options),
        ["error definition-not-found spec.componentSpecs[0].componentDef"]
    );
}

#[test]
fn an_update_keeps_the_definition_and_topology_but_may_change_components() {
    let update =
        |spec| findings(&[cluster("clusterDef: a, topology: t, componentSpecs: [{name: x}]"), cluster(spec)]);
    assert_eq!(update("clusterDef: a, topology: t, componentSpecs: [{name: z}]"), NONE);
    assert_eq!(update("clusterDef: b, topology: t"), ["error immutable-field spec.clusterDef"]);
    assert_eq!(update("clusterDef: a, topology: u"), ["error immutable-field spec.topology"]);
    assert_eq!(update("clusterDef: a"), ["error immutable-field spec.topology"]);
    assert_eq!(findings(&[cluster("clusterDef: a"), cluster("clusterDef: a, topology: t")]), NONE);
}

fn operations(objects: Vec<Value>, options: &Options) -> Vec<(bool, bool)> {
    let report = validate(&Input::from_values(objects), options);
    report.objects.iter().map(|object| (object.operation == Operation::Update, object.ok)).collect()
}

#[test]
fn the_stored_version_is_the_old_one_wherever_it_stands() {
    let mut stored = cluster("clusterDef: a");
    stored["metadata"]["resourceVersion"] = "7".into();
    let edit = cluster("clusterDef: a, topology: t");
    assert_eq!(operations(vec![edit, stored], &Options::default()), [(true, true), (false, true)]);
}

#[test]
fn namespaces_tell_clusters_apart_and_a_missing_one_matches_any() {
    let placed = |namespace: Value, definition: &str| {
        let mut cluster = cluster(&format!("clusterDef: {definition}"));
        cluster["metadata"]["namespace"] = namespace;
        cluster
    };
    let pair =
        |first, second| operations(vec![placed(first, "a"), placed(second, "b")], &Options::default())[1];
    assert_eq!(pair(json!("east"), json!("west")), (false, true));
    assert_eq!(pair(json!("east"), json!("east")), (true, false));
    assert_eq!(pair(json!("east"), Value::Null), (true, false));
    assert_eq!(pair(Value::Null, json!("east")), (true, false));
}

#[test]
fn updates_chain_over_accepted_ones_or_stand_alone() {
    let versions = || {
        ["", ", topology: t", ", topology: u", ", topology: t"]
            .map(|rest| cluster(&format!("clusterDef: a{rest}")))
            .to_vec()
    };
    let verdicts =
        |options| operations(versions(), options).into_iter().map(|(_, ok)| ok).collect::<Vec<_>>();
    let (chained, mut each) = (Options::default(), Options::default());
    each.each = true;
    assert_eq!(verdicts(&chained), [true, true, false, true]);
    assert_eq!(verdicts(&each), [true; 4]);
}

#[test]
fn one_object_is_not_refused_over_a_fault_that_it_inherits() {
    let faulty = with_component("instances: [{name: a, replicas: 2}]");
    let check =
        |old: &Value| brief(&check_object(&faulty, Some(old), &Objects::default(), &Options::default()));
    assert_eq!(
        check(&with_component("")),
        ["error templates-exceed-replicas spec.componentSpecs[0].replicas"]
    );
    assert_eq!(check(&faulty), ["warning templates-exceed-replicas spec.componentSpecs[0].replicas"]);
}

#[test]
fn warnings_can_be_denied_or_allowed() {
    let (mut denying, mut allowing) = (Options::default(), Options::default());
    denying.deny = vec!["unknown-field".into()];
    allowing.allow = vec!["unknown-field".into()];
    let slip = [with_component("replica: 3")];
    assert_eq!(findings_with(&slip, &denying), ["error unknown-field spec.componentSpecs[0].replica"]);
    assert_eq!(findings_with(&slip, &allowing), NONE);
}

#[test]
fn no_published_cluster_is_refused() {
    let Some(examples) = support::shared("kubeblocks/examples") else { return };
    let index = std::fs::read_to_string(examples.join("index.tsv")).unwrap();
    let names: Vec<&str> = index.lines().skip(1).filter_map(|line| line.split('\t').next()).collect();
    assert!(names.len() > 50);
    for name in names {
        let input = Input::from_text(std::fs::read_to_string(examples.join(name)).unwrap());
        let report = validate(&input, &Options::default());
        assert!(report.ok, "{name}: {:?}", brief(&report.diagnostics));
    }
}

#[test]
fn an_empty_status_does_not_make_an_update_the_stored_object() {
    let mut update = with_component("replicas: 3");
    update["status"] = json!({});
    let input = Input::from_values([with_component("replicas: 5"), update]);
    let operations: Vec<_> =
        validate(&input, &Options::default()).objects.iter().map(|object| object.operation).collect();
    assert_eq!(operations, [Operation::Create, Operation::Update]);
}
