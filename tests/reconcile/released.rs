//! An upgrade of the controller in the middle of a request.

use serde_json::{Value, json};

use crate::support::vectors;
use crate::world::{World, cluster_key, request_key};

#[test]
fn a_request_that_the_first_release_began_ends_as_it_would_have() {
    let recorded = vectors("0.1.0/requests");
    assert_eq!(recorded.len(), 7);
    for case in recorded {
        let id = &case["id"];
        for (index, stored) in case["moments"].as_array().unwrap().iter().enumerate() {
            assert!(stored["cluster"]["metadata"]["annotations"]["podplan.io/applied"].is_string());
            let mut world = World::new(case["spec"].clone());
            world.store.create(cluster_key(), stored["cluster"].clone());
            world.store.create(request_key("a"), stored["request"].clone());
            world.settle();

            let cluster = world.cluster();
            let found =
                json!({"phase": world.phase("a"), "spec": cluster["spec"], "pods": world.pods("").len()});
            assert_eq!(found, case["end"], "{id}, after write {index}");
            assert_eq!(cluster["metadata"]["annotations"]["podplan.io/applied"], Value::Null, "{id}");
        }
    }
}
