use podplan::Code;
use serde_json::Value;

use crate::world::*;

/// Written out, because users store it.
fn accepting(object: &Value, items: &str) -> Value {
    annotated(object, "podplan.io/accept-hazards", items)
}

fn strict() -> World {
    World::of(&[cluster()]).with_policy(&["deletes-volumes"], &[])
}

#[test]
fn a_hazard_is_a_warning_until_it_is_denied_or_allowed() {
    assert_eq!(outcome(&World::of(&[cluster()]).create(&shrink(1))), "allowed deletes-volumes");
    assert_eq!(outcome(&strict().create(&shrink(1))), "denied deletes-volumes");
    let silenced = World::of(&[cluster()]).with_policy(&["warnings"], &["deletes-volumes"]);
    assert_eq!(outcome(&silenced.create(&shrink(1))), "allowed");
}

#[test]
fn only_a_denial_by_policy_offers_the_annotation() {
    assert!(denial(&strict().create(&shrink(1))).ends_with("podplan.io/accept-hazards: deletes-volumes"));
    assert!(!denial(&strict().create(&shrink(9))).contains("accept-hazards"));
}

#[test]
fn the_annotation_accepts_the_hazard_that_it_names() {
    for items in ["deletes-volumes", " deletes-leader ,deletes-volumes,\n", "deletes-leader deletes-volumes"]
    {
        let verdict = strict().create(&accepting(&shrink(1), items));
        assert_eq!(
            (outcome(&verdict), &verdict.accepted[..]),
            ("allowed".to_owned(), &[Code::DELETES_VOLUMES][..])
        );
        assert_eq!(
            verdict.response("1")["response"]["auditAnnotations"]["accepted-hazards"],
            "deletes-volumes"
        );
    }
    assert_eq!(outcome(&strict().create(&accepting(&shrink(1), "deletes-leader"))), "denied deletes-volumes");
}

#[test]
fn an_acceptance_for_named_pods_covers_no_other() {
    let verdict = |replicas, items| strict().create(&accepting(&shrink(replicas), items));
    assert_eq!(outcome(&verdict(1, "deletes-volumes=shop-db-2")), "allowed");
    assert_eq!(outcome(&verdict(2, "deletes-volumes=shop-db-2")), "denied deletes-volumes");
    assert_eq!(outcome(&verdict(2, "deletes-volumes=shop-db-2,deletes-volumes=shop-db-1")), "allowed");
}

#[test]
fn a_slip_a_wildcard_or_a_refusal_accepts_nothing() {
    for items in ["delete-volumes", "warnings", "*", "deletes-volumes="] {
        assert_eq!(
            outcome(&strict().create(&accepting(&shrink(1), items))),
            "denied deletes-volumes invalid-acceptance"
        );
    }
    let slip = strict().create(&accepting(&shrink(1), "delete-volumes"));
    assert!(warnings(&slip).join("\n").contains("Did you mean `deletes-volumes`?"));
    let refused = strict().create(&accepting(&shrink(9), "below-min-replicas"));
    assert_eq!(outcome(&refused), "denied below-min-replicas invalid-acceptance");
}

#[test]
fn an_acceptance_left_on_a_cluster_still_warns() {
    let first = accepting(&with(&cluster(), "db.replicas", 2), "deletes-volumes");
    assert_eq!(outcome(&strict().update(&cluster(), &first)), "allowed");
    assert_eq!(outcome(&strict().update(&first, &with(&first, "db.replicas", 1))), "allowed deletes-volumes");
}

#[test]
fn a_denied_hazard_that_cannot_be_judged_is_named() {
    let names_it = |deny: &[&str], allow: &[&str]| {
        let mut world = World::of(&[cluster()]).with_policy(deny, allow);
        world.unreadable = vec![podplan::api::Kind::Pod];
        let said = warnings(&world.create(&shrink(1))).join("\n");
        said.contains("unchecked: the policy denies `deletes-leader`, which could not be judged")
    };
    assert!(names_it(&["deletes-leader"], &[]));
    assert!(!names_it(&[], &[]) && !names_it(&["deletes-leader"], &["unchecked"]));
}
