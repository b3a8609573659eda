//! Clusters of `apps.kubeblocks.io/v1alpha1`, which 0.7 and 0.9 both serve.

use podplan::Input;
use podplan::validate::schema::{Options, Release, validate, with_defaults};
use serde_json::{Value, json};

use crate::{LEGACY, NONE, findings, findings_with, object};

fn cluster(spec: &str) -> Value {
    object(LEGACY, "Cluster", "shop", &format!("spec: {{terminationPolicy: Halt, {spec}}}"))
}

/// Valid in both releases, before `fields` are added to its component.
fn with_component(fields: &str) -> Value {
    cluster(&format!(
        "clusterDefinitionRef: mysql, componentSpecs: [{{name: db, componentDefRef: mysql, {fields}}}]"
    ))
}

fn judged_by(release: Release, objects: &[Value]) -> Vec<String> {
    let mut options = Options::default();
    options.release = Some(release);
    findings_with(objects, &options)
}

#[test]
fn only_what_both_releases_refuse_is_an_error() {
    let service = |length| [with_component(&format!("services: [{{name: {}}}]", "a".repeat(length)))];
    let at_name = |start: &str| [format!("{start} spec.componentSpecs[0].services[0].name")];
    assert_eq!(findings(&service(15)), NONE);
    assert_eq!(findings(&service(16)), at_name("warning release-dependent"));
    assert_eq!(findings(&service(26)), at_name("error invalid-value"));
    assert_eq!(judged_by(Release::V0_7, &service(16)), at_name("error invalid-value"));
    assert_eq!(judged_by(Release::V0_9, &service(16)), NONE);
}

#[test]
fn a_cluster_in_the_style_of_0_9_is_accepted() {
    let newer = [cluster("componentSpecs: [{name: db, componentDef: mysql}]")];
    let expected = ["spec.clusterDefinitionRef", "spec.componentSpecs[0].componentDefRef"];
    assert_eq!(findings(&newer), expected.map(|path| format!("warning release-dependent {path}")));
    assert_eq!(judged_by(Release::V0_9, &newer), NONE);
}

#[test]
fn a_cluster_that_each_release_refuses_for_its_own_reason_is_refused() {
    let neither = cluster("backup: {}, componentSpecs: [{name: db, componentDefRef: mysql, stop: true}]");
    assert_eq!(
        findings(&[neither]),
        ["error missing-field spec.backup.method", "warning release-dependent spec.clusterDefinitionRef"]
    );
}

#[test]
fn defaults_are_those_of_the_release_that_fits() {
    let component =
        |written: &Value, release| with_defaults(written, release)["spec"]["componentSpecs"][0].clone();
    let older = json!({
        "name": "db", "componentDefRef": "mysql", "replicas": 1, "monitor": false, "noCreatePDB": false,
        "affinity": {"podAntiAffinity": "Preferred", "tenancy": "SharedNode"}, "switchPolicy": {"type": "Noop"},
    });
    assert_eq!(component(&with_component("affinity: {}, switchPolicy: {}"), Some(Release::V0_7)), older);
    assert_eq!(component(&with_component("noCreatePDB: true"), None)["monitor"], false);
    assert_eq!(component(&with_component("stop: true"), None)["monitor"], Value::Null);
}

#[test]
fn rules_that_no_crd_enforces_are_warnings() {
    for (fields, expected) in [
        ("tls: true", "incomplete-tls .issuer"),
        ("tls: true, issuer: {name: UserProvided}", "incomplete-tls .issuer.secretRef"),
        ("resources: {limits: {storage: 1Gi}}", "invalid-resources .resources.limits.storage"),
        (
            "resources: {requests: {cpu: 1001m}, limits: {cpu: 1}}",
            "invalid-resources .resources.requests.cpu",
        ),
        (
            "serviceRefs: [{name: a, cluster: x}, {name: a, cluster: z}]",
            "service-ref-conflict .serviceRefs[1]",
        ),
        (
            "userResourceRefs: {secretRefs: [{name: a, mountPoint: /a/b, secret: {}}]}",
            "unenforced-rule .userResourceRefs.secretRefs[0].mountPoint",
        ),
        (
            "userResourceRefs: {secretRefs: [{name: a, mountPoint: /a}]}",
            "release-dependent .userResourceRefs.secretRefs[0].secret",
        ),
        ("instances: [{name: a, replicas: 2}]", "templates-exceed-replicas .replicas"),
    ] {
        let expected = format!("warning {}", expected.replace(" .", " spec.componentSpecs[0]."));
        assert_eq!(findings(&[with_component(fields)]), [expected]);
    }
    for fields in [
        "replicas: 0",
        "tls: true, issuer: {}",
        "resources: {requests: {cpu: 1000m, hugepages-2Mi: 2Mi}, limits: {cpu: 1}}",
        "serviceRefs: [{name: a, cluster: x}, {name: a, cluster: x, serviceDescriptor: z}]",
    ] {
        assert_eq!(findings(&[with_component(fields)]), NONE, "{fields}");
    }
    assert_eq!(
        findings(&[cluster("clusterDefinitionRef: a")]),
        ["warning unenforced-rule spec.componentSpecs"]
    );
}

#[test]
fn an_update_keeps_its_definition_and_warns_of_other_components() {
    let update = |spec| [with_component(""), cluster(spec)];
    assert_eq!(
        findings(&update(
            "clusterDefinitionRef: redis, componentSpecs: [{name: db, componentDefRef: mysql}]"
        )),
        ["error immutable-field spec.clusterDefinitionRef"]
    );
    let renamed =
        update("clusterDefinitionRef: mysql, componentSpecs: [{name: main, componentDefRef: mysql}]");
    assert_eq!(
        findings(&renamed),
        ["warning unenforced-rule spec.componentSpecs[0]", "warning unenforced-rule spec.componentSpecs"]
    );
    assert_eq!(judged_by(Release::V0_7, &renamed), NONE);
    assert_eq!(
        findings(&update(
            "clusterDefinitionRef: mysql, componentSpecs: [{name: db, componentDefRef: proxy}]"
        )),
        ["warning unenforced-rule spec.componentSpecs[0].componentDefRef"]
    );
}

#[test]
fn an_update_changes_claim_templates_only_in_size() {
    let claim =
        |spec: &str| with_component(&format!("volumeClaimTemplates: [{{name: data, spec: {{{spec}}}}}]"));
    let before = claim("resources: {requests: {storage: 1Gi}}");
    assert_eq!(findings(&[before.clone(), claim("resources: {requests: {storage: 2Gi}}")]), NONE);
    for after in [claim("volumeMode: Block"), with_component("")] {
        let expected = ["warning claim-template-changed spec.componentSpecs[0].volumeClaimTemplates"];
        assert_eq!(findings(&[before.clone(), after]), expected);
    }
}

fn definition() -> Value {
    let entries = "[{name: MySQL, logConfigs: [{name: slow}]}, {name: mysql}, {name: proxy}]";
    object(LEGACY, "ClusterDefinition", "mysql", &format!("spec: {{componentDefs: {entries}}}"))
}

#[test]
fn every_unknown_log_of_every_component_is_reported() {
    let logging = cluster(
        "clusterDefinitionRef: mysql, componentSpecs: [\
         {name: a, componentDefRef: mysql, enabledLogs: [slow, Slow, audit]}, \
         {name: b, componentDefRef: proxy, enabledLogs: [slow]}]",
    );
    let report = validate(&Input::from_values([logging, definition()]), &Options::default());
    let messages: Vec<&str> = report.diagnostics.iter().map(|found| found.message.as_str()).collect();
    assert_eq!(messages.len(), 2, "{messages:?}");
    assert!(messages[0].contains("component `a` names `Slow` and `audit`,"), "{}", messages[0]);
    assert!(messages[1].contains("component `b` names `slow`,"), "{}", messages[1]);
}

#[test]
fn references_are_held_against_the_definitions_supplied() {
    let version = object(LEGACY, "ClusterVersion", "mysql-8", "spec: {}");
    let check = |names: [&str; 3]| {
        let [of_cluster, of_version, of_component] = names;
        let spec = format!(
            "clusterDefinitionRef: {of_cluster}, clusterVersionRef: {of_version}, \
             componentSpecs: [{{name: db, componentDefRef: {of_component}}}]"
        );
        findings(&[cluster(&spec), definition(), version.clone()])
    };
    assert_eq!(check(["mysql", "mysql-8", "proxy"]), NONE);
    assert_eq!(
        check(["redis", "mysql-8", "proxy"]),
        ["warning unknown-definition spec.clusterDefinitionRef"]
    );
    assert_eq!(check(["mysql", "mysql-9", "proxy"]), ["warning unknown-definition spec.clusterVersionRef"]);
    assert_eq!(
        check(["mysql", "mysql-8", "gate"]),
        ["warning unknown-definition spec.componentSpecs[0].componentDefRef"]
    );
}

#[test]
fn do_not_terminate_refuses_deletion() {
    let mut marked = with_component("");
    marked["metadata"]["deletionTimestamp"] = "2024-01-01T00:00:00Z".into();
    assert_eq!(findings(&[marked.clone()]), NONE);
    marked["spec"]["terminationPolicy"] = "DoNotTerminate".into();
    assert_eq!(findings(&[marked]), ["warning deletion-refused spec.terminationPolicy"]);
}
