//! A webhook with the settings of podplan 0.1 denies what that denied, and no more.

use podplan::admission::{Enforce, Review, can_deny};
use serde_json::{Value, json};

use crate::world::*;

fn denying(codes: &[&str]) -> World {
    World::of(&[cluster()]).with_policy(codes, &[])
}

fn with_env(cluster: &Value) -> Value {
    with(cluster, "db.env", json!([{"name": "A", "value": "b"}]))
}

#[test]
fn other_changes_only_warn_until_they_are_enforced() {
    let restart = of_type("Restart", json!({"restart": [{"componentName": "bd"}]}));
    for (body, code) in [
        (review(&cluster(), &with_env(&cluster())), "restarts-pods"),
        (review(&cluster(), &sized("10Gi")), "volume-shrinks"),
        (review(&Value::Null, &of_type("Stop", json!({}))), "causes-downtime"),
        (review(&Value::Null, &restart), "unknown-component"),
        (deletion(&cluster()), "deletes-volumes"),
        (deletion(&with(&cluster(), "spec.terminationPolicy", "DoNotTerminate")), "deletion-refused"),
    ] {
        let mut world = denying(&["warnings", "deletes-volumes", "unchecked"]);
        let said = outcome(&world.review(&body));
        assert!(said.starts_with("allowed") && said.contains(code), "{code}: {said}");
        let review = Review::from_json(body.to_string().as_bytes()).unwrap();
        assert!(!can_deny(&review, &world.settings), "{code}");
        world.settings.enforce = Enforce::All;
        assert!(!world.review(&body).is_allowed() && can_deny(&review, &world.settings), "{code}");
    }
}

#[test]
fn a_later_hazard_of_a_scale_only_warns() {
    let removed = with(&cluster(), "db.name", "other");
    let world = World::default().with_policy(&["warnings"], &["deletes-volumes"]);
    let said = outcome(&world.update(&cluster(), &removed));
    assert!(said.starts_with("allowed") && said.contains("deletes-all-data"), "{said}");
}

#[test]
fn naming_a_later_code_enforces_it_and_allowing_one_silences_it() {
    let edited = with_env(&cluster());
    assert_eq!(
        outcome(&denying(&["restarts-pods"]).update(&cluster(), &edited)),
        "denied restarts-pods unchecked"
    );
    assert_eq!(
        outcome(&denying(&["volume-shrinks"]).update(&cluster(), &sized("10Gi"))),
        "denied volume-shrinks"
    );
    let silenced = World::default().with_policy(&["warnings"], &["restarts-pods", "unchecked"]);
    assert_eq!(outcome(&silenced.update(&cluster(), &edited)), "allowed");
}

#[test]
fn a_later_refusal_does_not_get_a_scale_past_the_policy() {
    let verdict = denying(&["warnings"]).update(&cluster(), &with(&sized("10Gi"), "db.replicas", 2));
    assert_eq!(outcome(&verdict), "denied deletes-volumes volume-shrinks");
}

#[test]
fn the_rest_of_an_edit_does_not_get_a_harmless_scale_denied() {
    let world = denying(&["warnings"]);
    assert_eq!(
        outcome(&world.update(&cluster(), &with(&sized("10Gi"), "db.replicas", 4))),
        "allowed volume-shrinks"
    );
    // No class exists, so the claims would never grow.
    assert_eq!(
        outcome(&world.update(&cluster(), &with(&sized("30Gi"), "db.replicas", 4))),
        "allowed may-never-finish"
    );
}

#[test]
fn a_later_doubt_does_not_get_a_scale_denied() {
    let definition = json!({"apiVersion": "apps.kubeblocks.io/v1", "kind": "ComponentDefinition",
        "metadata": {"name": "mysql"}, "spec": {}});
    let stored = [with(&cluster(), "db.componentDef", "mysql"), definition];
    let mut world = World::of(&stored).with_policy(&["unchecked"], &["deletes-volumes"]);
    let verdict = world.create(&shrink(1));
    assert_eq!(outcome(&verdict), "allowed unchecked");
    assert!(warnings(&verdict)[0].contains("use the annotation `podplan.io/voters`"));
    world.unreadable = vec![podplan::api::Kind::Pod];
    assert_eq!(outcome(&world.create(&shrink(1))), "denied unchecked");
}
