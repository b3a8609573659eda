use podplan::admission::Review;
use serde_json::{Value, json};

use crate::world::*;

#[test]
fn what_no_api_server_would_send_is_malformed() {
    let sound = review(&Value::Null, &grow(1));
    let broken = [
        ("apiVersion", json!("admission.k8s.io/v1beta1")),
        ("request", json!([])),
        ("request.uid", json!(7)),
        ("request.operation", json!("UPDATE")),
        ("request.object", json!("text")),
        ("request.object.metadata", json!([])),
    ];
    let bodies = broken.map(|(path, value)| with(&sound, path, value).to_string());
    for body in bodies.into_iter().chain(["", "[]", "null", "{", &"[".repeat(100_000)].map(str::to_owned)) {
        assert!(Review::from_json(body.as_bytes()).is_err(), "{body:.200}");
    }
}

#[test]
fn a_value_of_any_type_anywhere_gets_a_verdict() {
    let world = World::of(&[cluster(), started(&grow(1), "Running")]);
    let edit = review(&cluster(), &with(&cluster(), "db.replicas", 1));
    for junk in [json!(null), json!(-1), json!("x"), json!([1]), json!({"a": []})] {
        for path in [
            "spec",
            "status",
            "status.phase",
            "metadata.name",
            "metadata.annotations",
            "spec.horizontalScaling",
            "spec.componentSpecs",
        ] {
            let mut bodies = vec![review(&Value::Null, &with(&shrink(1), path, junk.clone()))];
            bodies.extend(
                ["object", "oldObject"]
                    .map(|side| with(&edit, &format!("request.{side}.{path}"), junk.clone())),
            );
            for body in bodies {
                assert!(world.review(&body).response("1")["response"]["allowed"].is_boolean());
            }
        }
    }
}

#[test]
fn subresources_deletions_and_other_kinds_pass() {
    let (world, refused) = (World::of(&[cluster()]), review(&Value::Null, &shrink(9)));
    assert!(!world.review(&refused).is_allowed());
    for (path, value) in
        [("request.subResource", "status"), ("request.operation", "DELETE"), ("request.object.kind", "Pod")]
    {
        assert_eq!(outcome(&world.review(&with(&refused, path, value))), "allowed", "{path}");
    }
}

#[test]
fn a_dry_run_names_the_pods() {
    let dry_run = |request| with(&review(&Value::Null, &request), "request.dryRun", true);
    let world = World::of(&[cluster()]);
    let said = warnings(&world.review(&dry_run(shrink(2))));
    assert_eq!(said.last().unwrap(), "plan: db: 3 -> 1 replicas; deletes shop-db-1 and shop-db-2");
    assert!(world.create(&shrink(2)).preview.is_empty());
    assert!(warnings(&world.review(&dry_run(grow(1)))).is_empty());
}

#[test]
fn warnings_keep_within_the_limits_of_kubernetes() {
    let wide = |replicas: i64| {
        let component = |index| {
            let named = with(&cluster(), "db.name", format!("ünïcode\n\u{1b}[2J-{index}"));
            with(&named, "db.replicas", replicas)["spec"]["componentSpecs"][0].clone()
        };
        with(&cluster(), "spec.componentSpecs", (0..100).map(component).collect::<Value>())
    };
    let said =
        warnings(&World::default().review(&with(&review(&wide(40), &wide(1)), "request.dryRun", true)));
    assert!(said.iter().all(|line| line.len() <= 256 && !line.contains(char::is_control)), "{said:?}");
    assert!((3_000..=4_096).contains(&said.concat().len()));
    assert!(said[0].starts_with("deletes-volumes: ") && said.last().unwrap().contains("podplan plan --live"));
}

#[test]
fn a_review_too_heavy_to_parse_is_never_green_and_never_in_the_operator_s_way() {
    let heavy = |object: &Value, generation: i64| {
        with(&with(object, "spec.padding", vec![0; 100_000]), "metadata.generation", generation)
    };
    let mut world = World::of(&[cluster()]);
    assert_eq!(outcome(&world.create(&heavy(&shrink(1), 1))), "allowed input-too-large");
    world = world.with_policy(&["deletes-leader"], &[]);
    assert_eq!(
        outcome(&world.update(&heavy(&cluster(), 1), &heavy(&cluster(), 2))),
        "denied input-too-large"
    );
    assert_eq!(outcome(&world.update(&heavy(&cluster(), 1), &heavy(&cluster(), 1))), "allowed");
    world.settings.operators.push("someone".into());
    assert_eq!(outcome(&world.create(&heavy(&shrink(1), 1))), "allowed");
}

#[test]
fn a_small_review_cannot_ask_for_a_huge_plan() {
    let from =
        |replicas: i64| World::default().update(&with(&cluster(), "db.replicas", replicas), &cluster());
    assert!(from(16_384).is_allowed());
    assert_eq!(outcome(&from(900_000)), "denied plan-too-large");
}
