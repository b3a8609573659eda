//! Two whole sets of manifests.

use podplan::plan::{ChangeKind, Sides};
use podplan::{Code, Input, Options, Report, Severity, diff, render};
use serde_json::json;

use crate::fixtures::{DISK, db, definition, edit, last, object, pods, request, said, typed, warnings};

const ENV: &str = "env: [{name: MODE, value: fast}]";

fn named(metadata: &str, fields: &str) -> String {
    let definition = if fields.contains("componentDef") { "" } else { "componentDef: db, " };
    let spec =
        format!("spec: {{terminationPolicy: Delete, {}}}", db(&format!("{definition}{fields}, {DISK}")));
    object("apps.kubeblocks.io/v1", "Cluster", metadata, &spec)
}

fn demo(fields: &str) -> String {
    named("name: demo", fields)
}

fn compare_with(options: serde_json::Value, old: &[&str], new: &[&str]) -> Report {
    diff(
        Input::from_text(old.concat()),
        Input::from_text(new.concat()),
        &serde_json::from_value(options).unwrap(),
    )
}

fn compare(old: &[&str], new: &[&str]) -> Report {
    compare_with(json!({}), old, new)
}

fn synced(live: &[&str], old: &[&str], new: &[&str]) -> Report {
    let [live, old, new] = [live, old, new].map(|documents| Input::from_text(documents.concat()));
    let (input, sides) = Sides::join(old, new, Some(live));
    sides.plan(&input, &Options::default())
}

fn stored(manifest: &str, phase: &str) -> String {
    let mut object = Input::from_text(manifest).documents()[0].value.clone();
    object["status"] = json!({"phase": phase});
    format!("---\n{object}\n")
}

fn outline(report: &Report) -> Vec<String> {
    report.plans.iter().map(|plan| format!("{:?} {}", plan.kind, plan.cluster)).collect()
}

fn remarks(report: &Report) -> Vec<(&'static str, Severity)> {
    report.diagnostics.iter().map(|found| (found.code.as_str(), found.severity)).collect()
}

#[test]
fn every_sort_of_change_is_planned_the_worst_first_and_the_rest_counted() {
    let [same, gone, born] = ["same", "gone", "born"]
        .map(|name| named(&format!("name: {name}"), &format!("componentDef: {name}")));
    let [grown, shrunk] = ["name: grown", "name: shrunk"];
    let old =
        [&*same, &named(grown, "replicas: 3"), &demo("replicas: 3"), &named(shrunk, "replicas: 3"), &gone];
    let restart = typed("Restart", "restart: [{componentName: db}]");
    let new = [
        &*born,
        &restart,
        &named(shrunk, "replicas: 2"),
        &named(grown, "replicas: 5"),
        &demo("replicas: 3"),
        &same,
    ];
    let report = compare(&old, &new);
    assert_eq!(outline(&report), ["Delete gone", "Edit shrunk", "Request demo", "Edit grown", "Create born"]);
    assert_eq!((report.ok, report.unchanged, remarks(&report)), (true, Some(1), vec![]));
    assert_eq!(report.plans[0].renamed_to, None);
}

#[test]
fn another_spelling_of_the_same_is_no_difference() {
    let strict = json!({"deny": ["warnings"]});
    let list = |first: &str, second: &str| {
        edit(&format!("terminationPolicy: Delete, componentSpecs: [{first}, {second}]"))
    };
    let [one, two] = ["{name: a, resources: {limits: {cpu: 1}}}", "{name: b, replicas: 2, replicas: 2}"];
    let old = list(one, two);
    let respelt = list(two, "{resources: {limits: {cpu: 1000m}}, name: a, env: []}")
        .replace("name: demo", "name: demo, labels: {chart: v2}, annotations: {note: x}");
    let secret = object("v1", "Secret", "name: password", "data: {random: abc}");
    for new in [[&*old, ""], [&respelt, &secret]] {
        let report = compare_with(strict.clone(), &[&old], &new);
        assert_eq!(
            (report.ok, outline(&report), report.unchanged, remarks(&report)),
            (true, vec![], Some(1), vec![])
        );
    }
}

#[test]
fn a_new_name_or_namespace_is_called_a_rename() {
    let old = named("name: shop, namespace: prod", "replicas: 3");
    for (metadata, fields, successor) in [
        ("name: store, namespace: prod", "replicas: 3", Some("prod/store")),
        ("name: shop, namespace: live", "replicas: 4", Some("live/shop")),
        ("name: store, namespace: live", "replicas: 3", Some("live/store")),
        ("name: store, namespace: prod", "replicas: 3, serviceAccountName: store", Some("prod/store")),
        ("name: cache, namespace: prod", "replicas: 3, componentDef: redis", None),
    ] {
        let report = compare(&[&old], &[&named(metadata, fields)]);
        let [deletion, creation] = &report.plans[..] else { panic!("{report:#?}") };
        assert_eq!((deletion.kind, creation.kind), (ChangeKind::Delete, ChangeKind::Create));
        assert_eq!((deletion.renamed_to.as_deref(), deletion.totals.volumes_deleted), (successor, 3));
        assert_eq!(said(deletion, Code::DELETES_CLUSTER).contains("is renamed to"), successor.is_some());
    }
}

#[test]
fn namesakes_in_other_namespaces_are_other_clusters() {
    let at = |namespace: &str, replicas| {
        named(&format!("name: demo, namespace: {namespace}"), &format!("replicas: {replicas}"))
    };
    let report = compare(&[&at("a", 3), &at("b", 3)], &[&at("b", 2), &at("a", 3)]);
    assert_eq!(
        (report.plans.len(), report.plans[0].namespace.as_deref(), report.unchanged),
        (1, Some("b"), Some(1))
    );

    let placed = compare(&[&demo("replicas: 3")], &[&at("a", 3)]);
    assert_eq!((outline(&placed), remarks(&placed)), (vec![], vec![("unjudged-change", Severity::Warning)]));
}

#[test]
fn two_different_clusters_of_one_name_are_refused_once_one_changes() {
    let [two, three, four] = [2, 3, 4].map(|replicas| demo(&format!("replicas: {replicas}")));
    assert!(compare(&[&two, &three], &[&two, &three]).ok);
    assert_eq!(pods(&compare(&[&three, &three], &[&two, &two]).plans[0]), "-2");
    let report = compare(&[&two, &three], &[&two, &four]);
    assert_eq!((report.ok, outline(&report)), (false, vec![]));
    assert_eq!(remarks(&report), [("duplicate-cluster", Severity::Error); 2]);
}

#[test]
fn a_mark_against_pruning_counts_for_the_tool_that_heeds_it() {
    let other = named("name: other", "componentDef: other");
    let argo = "argocd.argoproj.io/sync-options";
    for (marks, is_kept) in [
        (format!("annotations: {{{argo}: 'Validate=false, Prune=false'}}"), true),
        (format!("annotations: {{{argo}: Delete=false}}"), false),
        (format!("annotations: {{{argo}: Prune=confirm}}"), false),
        ("labels: {kustomize.toolkit.fluxcd.io/prune: disabled}".into(), true),
        ("annotations: {kustomize.toolkit.fluxcd.io/prune: Disabled}".into(), true),
        ("annotations: {kustomize.toolkit.fluxcd.io/prune: enabled}".into(), false),
        ("annotations: {helm.sh/resource-policy: keep}".into(), true),
        ("labels: {helm.sh/resource-policy: keep}".into(), false),
        ("annotations: {helm.sh/resource-policy: keep, argocd.argoproj.io/tracking-id: app}".into(), false),
        (
            "annotations: {helm.sh/resource-policy: keep}, labels: {helm.toolkit.fluxcd.io/name: app}".into(),
            true,
        ),
        (
            "annotations: {helm.sh/resource-policy: keep}, labels: {kustomize.toolkit.fluxcd.io/name: app}"
                .into(),
            false,
        ),
    ] {
        let report = compare(&[&named(&format!("name: demo, {marks}"), "replicas: 1"), &other], &[&other]);
        let expected = if is_kept { (0, vec![("cluster-left-behind", Severity::Note)]) } else { (1, vec![]) };
        assert_eq!((report.plans.len(), remarks(&report)), expected, "{marks}");
    }

    let kept =
        named("name: demo, namespace: prod, annotations: {helm.sh/resource-policy: keep}", "replicas: 1");
    let namespace = object("v1", "Namespace", "name: prod", "");
    assert_eq!(outline(&compare(&[&namespace, &kept, &other], &[&other])), ["Delete demo"]);
    assert!(compare(&[&namespace, &kept], &[&namespace]).plans.is_empty());
    let bare = named("name: demo, namespace: prod", "replicas: 1");
    assert_eq!(warnings(&compare(&[&kept], &[&bare]).plans[0]), ["weakens-protection"]);
}

#[test]
fn a_sync_that_replaces_by_force_deletes_the_cluster() {
    for (options, expected) in
        [("Replace=true", vec![]), ("Force=true,Replace=true", vec!["deletes-cluster"])]
    {
        let metadata = format!("name: demo, annotations: {{argocd.argoproj.io/sync-options: '{options}'}}");
        let report = compare(&[&named(&metadata, "replicas: 3")], &[&named(&metadata, "replicas: 4")]);
        assert_eq!(warnings(&report.plans[0]), expected);
    }
}

#[test]
fn a_merged_request_is_not_forgotten() {
    let (three, grow) = (demo("replicas: 3"), request("scaleOut: {replicaChanges: 2}"));
    assert_eq!(pods(&compare(&[&three], &[&grow, &three]).plans[0]), "+3 +4");
    assert!(compare(&[&three, &grow], &[&three, &grow]).plans.is_empty());

    for (fields, moves, is_undone) in [
        ("replicas: 3", "-3 -4", true),
        ("replicas: 4", "-4", true),
        ("replicas: 5", "", false),
        ("replicas: 6", "+5", false),
    ] {
        let report = compare(&[&grow, &three], &[&grow, &demo(&format!("{fields}, labels: {{team: a}}"))]);
        let [plan] = &report.plans[..] else { panic!("{report:#?}") };
        assert_eq!(
            (pods(plan), warnings(plan).contains(&"undoes-request")),
            (moves.to_owned(), is_undone),
            "{fields}"
        );
    }
    let plan = &compare(&[&three, &grow], &[&demo(&format!("replicas: 3, {ENV}"))]).plans[0];
    assert_eq!(plan.totals.volumes_deleted, 2);
    assert_eq!(
        said(plan, Code::UNDOES_REQUEST),
        "the edit sets back what request `scale` did: replicas from `5` to `3` of component `db`"
    );
    // What the help line recommends.
    let aligned = compare_with(json!({"deny": ["warnings"]}), &[&three, &grow], &[&demo("replicas: 5")]);
    assert_eq!((aligned.ok, outline(&aligned)), (true, vec![]));
}

#[test]
fn every_request_that_writes_the_spec_can_be_undone() {
    let base = "replicas: 3, serviceVersion: 8.0.1, resources: {limits: {cpu: 1}}";
    let expansion =
        "volumeExpansion: [{componentName: db, volumeClaimTemplates: [{name: data, storage: 20Gi}]}]";
    for (merged, undone) in [
        (typed("VolumeExpansion", expansion), "disk `data` from `20Gi` to `10Gi`"),
        (
            typed("VerticalScaling", "verticalScaling: [{componentName: db, limits: {cpu: 2}}]"),
            "the cpu limit from `2` to `1`",
        ),
        (
            typed("Upgrade", "upgrade: {components: [{componentName: db, serviceVersion: 8.0.2}]}"),
            "the version from `8.0.2` to `8.0.1`",
        ),
        (typed("Stop", ""), "`stop` from `true` to `false`"),
        (
            request("scaleIn: {onlineInstancesToOffline: [demo-db-0]}"),
            "the offline list from `demo-db-0` to `none`",
        ),
    ] {
        let report = compare(&[&demo(base), &merged], &[&demo(&format!("{base}, {ENV}")), &merged]);
        let message = said(&report.plans[0], Code::UNDOES_REQUEST);
        assert!(message.contains(undone) && message.contains("request `"), "{message}");
    }
    let both = [typed("Start", ""), typed("Stop", "")].concat();
    let report = compare(&[&demo(base), &both], &[&demo(&format!("{base}, {ENV}")), &both]);
    assert_eq!(warnings(&report.plans[0]), ["restarts-pods"]);
}

#[test]
fn an_edit_after_a_request_in_one_input_undoes_it_too() {
    let three = demo("replicas: 3");
    assert!(
        warnings(&last(&[&three, &request("scaleIn: {replicaChanges: 1}"), &three]))
            .contains(&"undoes-request")
    );
    assert!(!warnings(&last(&[&three, &demo("replicas: 4"), &three])).contains(&"undoes-request"));
}

#[test]
fn an_edited_request_is_planned_as_a_further_one() {
    let (three, grow) = (demo("replicas: 3"), request("scaleOut: {replicaChanges: 1}"));
    let report = compare(&[&three, &grow], &[&three, &request("scaleOut: {replicaChanges: 2}")]);
    assert_eq!(pods(&report.plans[0]), "+4 +5");
    assert!(said(&report.plans[0], Code::REQUEST_EXISTS).contains("`scale`"));

    let with = |field: &str| grow.replace("spec: {", &format!("spec: {{{field}, "));
    assert!(compare(&[&three, &grow], &[&three, &with("ttlSecondsAfterSucceed: 60")]).plans.is_empty());
    let cancelled = compare(&[&three, &grow], &[&three, &with("cancel: true")]);
    assert_eq!(remarks(&cancelled), [("unjudged-change", Severity::Warning)]);
}

#[test]
fn objects_on_both_sides_count_once() {
    let sharded = |shards| {
        edit(&format!("shardings: [{{name: db, shards: {shards}, template: {{name: db, replicas: 1}}}}]"))
    };
    let state = crate::fixtures::shards(&["aaa", "bbb", "ccc"]);
    let report = compare(&[&sharded(3), &state], &[&state, &sharded(2)]);
    assert_eq!(report.plans[0].components[0].shard_changes.as_ref().unwrap().deleted_names, ["demo-db-ccc"]);
}

#[test]
fn a_changed_definition_or_release_object_is_named() {
    let cluster = demo("replicas: 3, componentDef: db");
    let limit = |most| definition("db", &format!("replicasLimit: {{minReplicas: 1, maxReplicas: {most}}}"));
    let report = compare(&[&cluster, &limit(3)], &[&limit(9), &demo("replicas: 5, componentDef: db")]);
    assert_eq!(
        (pods(&report.plans[0]), remarks(&report)),
        ("+3 +4".into(), vec![("unjudged-change", Severity::Warning)])
    );

    let versions = |releases: &str| {
        object(
            "apps.kubeblocks.io/v1",
            "ComponentVersion",
            "name: db",
            &format!("spec: {{releases: [{releases}]}}"),
        )
    };
    let first = "{name: a, images: {db: 'db:1'}}";
    assert_eq!(
        remarks(&compare(
            &[&cluster, &versions(first)],
            &[&cluster, &versions(&format!("{first}, {{name: b}}"))]
        )),
        []
    );
    assert_eq!(
        compare(&[&cluster, &versions(first)], &[&cluster, &versions(&first.replace("db:1", "db:2"))])
            .diagnostics
            .len(),
        1
    );

    let release = |replicas| {
        object(
            "helm.toolkit.fluxcd.io/v2",
            "HelmRelease",
            "name: shop",
            &format!("spec: {{values: {{replicas: {replicas}}}}}"),
        )
    };
    assert_eq!(
        remarks(&compare(&[&cluster, &release(3)], &[&cluster, &release(1)])),
        [("unchecked", Severity::Note)]
    );
}

#[test]
fn an_empty_or_unreadable_side_is_named() {
    let cluster = demo("replicas: 1");
    let emptied = compare(&[&cluster], &["# nothing\n"]);
    assert_eq!(
        (outline(&emptied), remarks(&emptied)),
        (vec!["Delete demo".into()], vec![("empty-input", Severity::Warning)])
    );
    let first = compare_with(json!({"deny": ["warnings"]}), &[""], &[&cluster]);
    assert_eq!((first.ok, outline(&first)), (true, vec!["Create demo".into()]));
    assert_eq!(remarks(&compare(&[""], &[""])), [("nothing-to-plan", Severity::Note)]);
    let broken = compare(&[&cluster], &["kind: [unclosed"]);
    assert_eq!((broken.ok, outline(&broken)), (false, vec![]));
    assert!(render::markdown(&broken).starts_with("### ❌ The two sides could not be compared."));
}

#[test]
fn with_a_live_side_the_plan_is_of_what_the_sync_does() {
    let (three, grow) = (demo("replicas: 3"), request("scaleOut: {replicaChanges: 2}"));
    let [running, scaled] = [3, 5]
        .map(|replicas| stored(&demo(&format!("replicas: {replicas}, serviceVersion: '1.0'")), "Running"));
    let other = object("v1", "Secret", "name: other", "");
    let at_rest = synced(&[&running], &[&three], &[&three]);
    assert_eq!((outline(&at_rest), at_rest.unchanged), (vec![], Some(1)));

    let drifted = synced(&[&scaled], &[&three], &[&three]);
    assert_eq!(pods(&drifted.plans[0]), "-3 -4");
    assert!(
        said(&drifted.plans[0], Code::UNDOES_REQUEST)
            .contains("what was changed in the cluster: replicas from `5` to `3` of")
    );
    let done = stored(&grow, "Succeed");
    let named = synced(&[&scaled, &done], &[&three, &grow], &[&three, &grow]);
    assert_eq!(outline(&named), ["Edit demo"]);
    assert!(said(&named.plans[0], Code::UNDOES_REQUEST).contains("request `scale`"));

    assert_eq!(outline(&synced(&[&running], &[&three, &grow], &[&three, &grow])), ["Request demo"]);
    assert_eq!(outline(&synced(&[&other], &[&three], &[&three])), ["Create demo"]);
    assert_eq!(outline(&synced(&[&running], &[&other], &[&demo("replicas: 4")])), ["Edit demo"]);
}

#[test]
fn a_sync_leaves_alone_what_neither_manifest_has() {
    let with_class = |manifest: &str| manifest.replace("spec: {term", "spec: {runtimeClassName: kata, term");
    let (three, four) = (demo("replicas: 3"), demo("replicas: 4"));
    let live = stored(&with_class(&three), "Running");
    assert_eq!(warnings(&synced(&[&live], &[&three], &[&four]).plans[0]), [""; 0]);
    assert_eq!(warnings(&synced(&[&live], &[&with_class(&three)], &[&four]).plans[0]), ["restarts-pods"]);
}

#[test]
fn the_host_network_annotation_is_a_change() {
    let hosted = |fields| named("name: demo, annotations: {kubeblocks.io/host-network: db}", fields);
    let three = demo("replicas: 3");
    assert_eq!(warnings(&compare(&[&three], &[&hosted("replicas: 3")]).plans[0]), ["unjudged-change"]);
    assert_eq!(warnings(&compare(&[&three], &[&hosted("replicas: 4")]).plans[0]), ["restarts-pods"]);
}

#[test]
fn a_comment_opens_with_the_worst_and_counts_what_it_cuts() {
    let fleet =
        |fields: &str| -> String { (0..700).map(|n| named(&format!("name: c{n}"), fields)).collect() };
    let last = named("name: 'z|<b>@all'", "componentDef: other");
    let report = compare(&[&fleet("replicas: 3"), &last], &[&fleet(&format!("replicas: 3, {ENV}"))]);
    let comment = render::markdown(&report);
    let lines: Vec<_> = comment.lines().collect();
    assert_eq!(lines[0], "### ⚠️ 701 changes: 701 accepted with warnings.");
    assert!(
        lines[4]
            .starts_with("| ⚠️ | `z\\u{7c}<b>@all` | deleted | 1 deleted | 1 deleted | `deletes-cluster`"),
        "{}",
        lines[4]
    );
    assert_eq!(lines[5], "| ⚠️ | `c0` | `env` | 3 restarted |  | `restarts-pods` |");
    assert!(
        comment.contains("**In all:** 1 `deletes-cluster`, ") && comment.contains(", 700 `restarts-pods`.")
    );
    assert!(
        comment.contains("<summary>⚠️ Deletion of Cluster <code>z&#124;&#60;b&#62;&#64;all</code></summary>")
    );
    assert_eq!(comment.matches("<details>").count(), comment.matches("</details>").count());
    assert!(comment.len() < 65_536 && comment.contains("more changes do not fit"), "{}", comment.len());
}

#[test]
fn every_format_of_a_long_plan_has_the_worst_first() {
    let documents = [demo("replicas: 3"), demo("replicas: 4"), demo("replicas: 2")];
    let report = podplan::plan(&Input::from_text(documents.concat()), &Options::default());
    assert!(render::markdown(&report).lines().nth(4).unwrap().contains("2 deleted"));
    assert!(render::github(&report).starts_with("::warning "));
    assert_eq!(render::sarif(&report)["runs"][0]["results"][0]["level"], "warning");
}
