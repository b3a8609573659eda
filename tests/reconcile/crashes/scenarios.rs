//! What users do in each scenario, and how it ends when nobody else interferes.

use podplan::reconcile::Resource;
use serde_json::{Value, json};

use crate::world::*;

#[derive(Clone, Debug)]
pub enum Deed {
    Submit(&'static str, Value),
    Cancel(&'static str),
    Delete(&'static str),
    /// Pods and Restores stand still until `Resume`.
    Pause,
    Resume,
    /// Pods and Restores take one step, even while paused.
    Tick,
    Wait(i64),
}

pub struct Scenario {
    pub name: &'static str,
    pub world: World,
    pub script: Vec<Deed>,
    /// Each request's last phase; empty once it is gone.
    pub phases: Vec<(&'static str, &'static str)>,
    /// The last part of each pod's name in `db`, or the replicas of each shard.
    pub pods: &'static str,
}

pub fn all() -> Vec<Scenario> {
    use Deed::{Cancel, Delete, Pause, Resume, Submit, Tick, Wait};
    let submit = |name, entry| Submit(name, request(entry, json!({})));
    let force = |name, entry| Submit(name, request(entry, json!({"force": true})));
    let plain = World::default;
    let scenario = |name, world, script, phases: &[_], pods| Scenario {
        name,
        world,
        script,
        phases: phases.to_vec(),
        pods,
    };
    let one = |name, world, entry, phase, pods| {
        scenario(name, world, vec![submit("a", entry), Wait(200)], &[("a", phase)], pods)
    };
    let both = [("a", "Succeed"), ("b", "Succeed")];

    let templates = || World::new(with_db(json!({"instances": [{"name": "big", "replicas": 1}]})));
    let resize_templates = json!({
        "componentName": "db",
        "scaleIn": {"instances": [{"name": "big", "replicaChanges": 1}]},
        "scaleOut": {"newInstances": [{"name": "ssd", "replicas": 2, "env": [{"name": "DISK", "value": "ssd"}]}]},
    });
    let flat = || {
        let assigned = json!({"status": {"assignedOrdinals": {"": {"discrete": [0, 2, 5]}}}});
        let instance_set = (key(Resource::InstanceSet, "shop-db"), assigned);
        World::with_objects(with_db(json!({"flatInstanceOrdinal": true})), vec![instance_set])
    };
    let sharded = || World::new(with_sharding());
    let of_shards = json!({"componentName": "part", "scaleOut": {"replicaChanges": 1}});
    let (mut failing_pod, mut failing_restore) = (plain(), plain());
    failing_pod.model.fail_pods.push("shop-db-3".into());
    failing_restore.model.fail_restore = true;
    let with_proxy = json!([from_backup(1), {"componentName": "proxy", "scaleIn": {"replicaChanges": 1}}]);
    let without_failover = |spec| Submit("a", annotated(request(out(1), spec), DISABLE_HA, "ha"));
    let dependent = Submit("b", annotated(request(shrink(2), json!({})), DEPENDS_ON, "a"));
    let short_lived = Submit("a", request(shrink(1), json!({"ttlSecondsAfterSucceed": 60})));

    vec![
        one("out", plain(), out(2), "Succeed", "0 1 2 3 4"),
        one("in", plain(), shrink(1), "Succeed", "0 1"),
        scenario(
            "offline and back",
            plain(),
            vec![submit("a", offline("shop-db-1")), submit("b", online("shop-db-1"))],
            &both,
            "0 1 2",
        ),
        one("templates", templates(), resize_templates, "Succeed", "0 1 ssd-0 ssd-1"),
        scenario("flat ordinals", flat(), vec![submit("a", out(1)), submit("b", shrink(2))], &both, "0 1"),
        scenario(
            "flat ordinals, cancelled",
            flat(),
            vec![Pause, submit("a", shrink(2)), Tick, Tick, Cancel("a"), Resume],
            &[("a", "Cancelled")],
            "0 1 2",
        ),
        scenario("shards", sharded(), vec![submit("a", shards(4)), submit("b", shards(2))], &both, "2 2"),
        one("replicas of shards", sharded(), of_shards, "Succeed", "3 3 3"),
        scenario(
            "shards, replaced",
            sharded(),
            vec![Pause, submit("a", shards(5)), force("b", shards(4)), Resume],
            &[("a", "Aborted"), ("b", "Succeed")],
            "2 2 2 2",
        ),
        one("backup", plain(), from_backup(2), "Succeed", "0 1 2 3 4"),
        one("backup beside a scale-in", plain(), with_proxy.clone(), "Succeed", "0 1 2 3"),
        one("failing restore", failing_restore, from_backup(2), "Failed", "0 1 2"),
        one("failing pod", failing_pod.clone(), out(2), "Failed", "0 1 2 3 4"),
        scenario(
            "cancel",
            plain(),
            vec![Pause, submit("a", out(2)), Tick, Cancel("a"), Resume],
            &[("a", "Cancelled")],
            "0 1 2",
        ),
        scenario(
            "cancel during a restore",
            plain(),
            vec![Pause, submit("a", with_proxy), Tick, Cancel("a"), Resume],
            &[("a", "Cancelled")],
            "0 1 2",
        ),
        scenario(
            "timeout",
            plain(),
            vec![Pause, without_failover(json!({"timeoutSeconds": 90})), Wait(100), Resume],
            &[("a", "Aborted")],
            "0 1 2 3",
        ),
        scenario(
            "timeout at once",
            plain(),
            vec![Pause, Submit("a", request(out(1), json!({"timeoutSeconds": 1}))), Wait(2), Resume],
            &[("a", "Aborted")],
            "0 1 2 3",
        ),
        scenario(
            "timeout during a restore",
            plain(),
            vec![
                Pause,
                Submit("a", request(from_backup(1), json!({"timeoutSeconds": 30}))),
                Tick,
                Wait(40),
                Resume,
            ],
            &[("a", "Aborted")],
            "0 1 2",
        ),
        scenario("failover off", plain(), vec![without_failover(json!({}))], &[("a", "Succeed")], "0 1 2 3"),
        scenario(
            "queue of three",
            plain(),
            vec![Pause, submit("a", out(1)), submit("b", out(2)), submit("c", shrink(1)), Resume],
            &[("a", "Succeed"), ("b", "Succeed"), ("c", "Succeed")],
            "0 1 2 3 4",
        ),
        scenario(
            "queue behind a failure",
            failing_pod,
            vec![Pause, submit("a", out(1)), submit("b", out(2)), submit("c", shrink(1)), Resume, Wait(200)],
            &[("a", "Failed"), ("b", "Cancelled"), ("c", "Cancelled")],
            "0 1 2 3",
        ),
        scenario("dependency", plain(), vec![Pause, submit("a", out(1)), dependent, Resume], &both, "0 1"),
        scenario(
            "two forced",
            plain(),
            vec![Pause, force("a", out(1)), force("b", out(1)), Resume],
            &both,
            "0 1 2 3 4",
        ),
        scenario(
            "forced overlap",
            plain(),
            vec![Pause, submit("a", out(1)), force("b", shrink(1)), Resume],
            &[("a", "Succeed"), ("b", "Failed")],
            "0 1 2 3",
        ),
        scenario(
            "deletion",
            plain(),
            vec![Pause, submit("a", out(1)), submit("b", out(1)), Delete("b"), Delete("a"), Resume],
            &[("a", ""), ("b", "")],
            "0 1 2 3",
        ),
        scenario("time to live", plain(), vec![short_lived, Wait(61)], &[("a", "")], "0 1"),
    ]
}

/// The pods, in the form of `Scenario::pods`.
pub fn pods_of(world: &World) -> String {
    let shards = world.store.list(Resource::Component, NAMESPACE);
    let replicas: Vec<String> =
        shards.map(|(key, _)| world.pods(&format!("{}-", key.name)).len().to_string()).collect();
    if replicas.is_empty() { world.pods("shop-db-").join(" ") } else { replicas.join(" ") }
}
