//! Sharing a cluster with KubeBlocks.

use podplan::reconcile::{Action, Mode, Observer, Resource, Settings, Verdict, fence_patch};
use serde_json::{Value, json};

use crate::applying::begun_by_kubeblocks;
use crate::world::*;

const TYPE_LABEL: &str = "operations.kubeblocks.io/ops-type";

fn look(observer: &mut Observer, world: &World) -> Vec<(Verdict, String)> {
    let findings = observer.look(&world.store, &request_key("a"), &Settings::default());
    findings.into_iter().map(|finding| (finding.verdict, finding.message)).collect()
}

#[test]
fn by_default_nothing_is_written() {
    let mut world = World { settings: Settings::default(), ..World::default() };
    world.set_queue(json!([{"name": "gone", "type": "HorizontalScaling"}]));
    world.start("a", out(1), json!({}));
    assert_eq!(world.writes, []);
}

#[test]
fn other_types_are_left_untouched() {
    let mut world = World::default();
    world.submit("a", json!({"spec": {"type": "Restart", "clusterName": "shop", "cancel": true}}));
    world.reconcile();
    assert_eq!(world.writes, []);
}

#[test]
fn behind_the_fence_every_step_up_to_the_apply_starts_with_a_probe_and_the_label_is_never_set() {
    let mut world = World { settings: Settings::new(Mode::Fenced), ..World::default() };
    world.submit("a", request(out(1), json!({})));
    while world.db()["replicas"] == 3 {
        let actions = world.step("a").actions;
        assert_eq!(actions[0], Action::ProbeFence { key: request_key("a"), patch: fence_patch() });
        assert!(actions.iter().all(|action| world.perform(action)));
    }
    world.settle();
    assert_eq!(world.phase("a"), "Succeed");
    assert_eq!(
        world.get(Resource::OpsRequest, "a")["metadata"]["labels"],
        json!({"app.kubernetes.io/instance": "shop"})
    );
    assert_eq!(fence_patch()["metadata"]["labels"][TYPE_LABEL], "HorizontalScaling");
}

#[test]
fn behind_the_fence_a_request_with_the_label_stays_with_kubeblocks() {
    let mut world = World { settings: Settings::new(Mode::Fenced), ..World::default() };
    begun_by_kubeblocks(&mut world, out(1), "Creating");
    world.store.patch(&request_key("a"), &fence_patch());
    world.reconcile();
    assert_eq!(world.writes, []);
}

#[test]
fn an_ending_that_someone_else_wrote_is_accepted() {
    let mut world = World { settings: Settings::new(Mode::Fenced), ..World::default() };
    world.start("a", out(1), json!({}));
    world.set_queue(json!([]));
    world.set_status(Resource::OpsRequest, "a", json!({"phase": "Aborted"}));
    let status = world.status("a");
    world.settle();
    assert_eq!(
        (world.status("a"), &world.cluster()["metadata"]["annotations"]["podplan.io/applied"]),
        (status, &Value::Null)
    );
}

#[test]
fn the_observer_gives_the_plan_once_and_then_whether_it_came_true() {
    let (mut world, mut observer) = (World::default(), Observer::default());
    world.submit("a", request(shrink(1), json!({})));
    let planned = look(&mut observer, &world).remove(0);
    assert_eq!(planned.0, Verdict::Planned);
    assert!(planned.1.starts_with(
        "`db` goes from 3 to 2 replicas; creates none; deletes `shop-db-2`. Hazard deletes-volumes"
    ));
    world.reconcile();
    assert_eq!(look(&mut observer, &world), []);
    world.settle();
    assert_eq!(look(&mut observer, &world)[0].0, Verdict::Matched);
    assert_eq!(look(&mut observer, &world), []);
}

#[test]
fn the_observer_tells_a_difference_from_a_later_edit() {
    let awaited = json!({"db": {"progressDetails": [{"objectKey": "Pod/shop-db-9"}]}});
    let cases = [
        (json!({"phase": "Succeed", "clusterGeneration": 2}), 5, Some(Verdict::Differed)),
        (json!({"phase": "Succeed", "clusterGeneration": 1}), 5, Some(Verdict::Inconclusive)),
        (json!({"phase": "Succeed", "clusterGeneration": 2}), 3, None),
        (json!({"phase": "Succeed", "components": awaited}), 4, Some(Verdict::Differed)),
        (json!({"phase": "Failed"}), 4, Some(Verdict::Differed)),
        (json!({"phase": "Cancelled"}), 3, Some(Verdict::Inconclusive)),
    ];
    for (status, replicas, verdict) in cases {
        let (mut world, mut observer) = (World::default(), Observer::default());
        begun_by_kubeblocks(&mut world, out(1), "Creating");
        look(&mut observer, &world);
        world.edit_db("replicas", replicas);
        world.set_status(Resource::OpsRequest, "a", status.clone());
        assert_eq!(look(&mut observer, &world).first().map(|finding| finding.0), verdict, "{status}");
    }
}

#[test]
fn the_observer_counts_a_predicted_refusal_as_a_match() {
    let (mut world, mut observer) = (World::default(), Observer::default());
    world.start("a", shrink(5), json!({}));
    let verdicts: Vec<Verdict> = look(&mut observer, &world).into_iter().map(|finding| finding.0).collect();
    assert_eq!(verdicts, [Verdict::Refused, Verdict::Matched]);
}
