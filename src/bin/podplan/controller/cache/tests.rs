use serde_json::json;

use super::*;

const REQUEST: Resource = Resource::OpsRequest;

fn request(name: &str, version: u64, cluster: &str, phase: &str) -> Object {
    let metadata = json!({"name": name, "namespace": "shop", "resourceVersion": version.to_string()});
    let value = json!({"metadata": metadata, "spec": {"clusterName": cluster}, "status": {"phase": phase}});
    serde_json::from_value(value).unwrap()
}

fn names(woken: Vec<Work>) -> Vec<String> {
    woken.into_iter().map(|work| work.request).collect()
}

#[test]
fn a_lagging_watch_does_not_undo_a_reply() {
    let mut cache = Cache::default();
    cache.replied(REQUEST, request("a", 7, "db", "Running"));
    assert_eq!(cache.watched(REQUEST, request("a", 5, "db", "Pending"), false), []);
    assert_eq!(cache.watched(REQUEST, request("a", 7, "db", "Running"), false), []);
    assert_eq!(cache.get(&Key::request("shop", "a")).unwrap()["status"]["phase"], "Running");
}

#[test]
fn a_late_reply_does_not_bring_back_a_deleted_object() {
    let mut cache = Cache::default();
    cache.watched(REQUEST, request("a", 9, "db", "Running"), true);
    cache.replied(REQUEST, request("a", 8, "db", "Running"));
    assert_eq!(cache.len(REQUEST), 0);
}

#[test]
fn a_late_not_found_does_not_drop_a_new_object_of_that_name() {
    let mut cache = Cache::default();
    cache.watched(REQUEST, request("a", 9, "db", ""), false);
    cache.gone(&Key::request("shop", "a"), Some(4));
    assert_eq!(cache.len(REQUEST), 1);
}

#[test]
fn a_new_list_drops_what_was_deleted_meanwhile_and_wakes_only_for_changes() {
    let mut cache = Cache::default();
    cache.listed(REQUEST, request("a", 1, "one", "Running"));
    cache.listed(REQUEST, request("b", 2, "two", "Running"));
    cache.begin_list(REQUEST);
    assert_eq!(cache.listed(REQUEST, request("a", 1, "one", "Running")), []);
    assert_eq!(names(cache.end_list(REQUEST)), ["b"]);
    assert_eq!(cache.of_cluster(REQUEST, "shop", "one"), [Key::request("shop", "a")]);
    assert_eq!(cache.of_cluster(REQUEST, "shop", "two"), []);
}

#[test]
fn a_change_wakes_only_the_unfinished_requests_of_its_own_cluster() {
    let mut cache = Cache::default();
    cache.listed(REQUEST, request("done", 1, "db", "Succeed"));
    cache.listed(REQUEST, request("waiting", 2, "db", "Pending"));
    cache.listed(REQUEST, request("elsewhere", 3, "other", "Running"));
    assert_eq!(names(cache.watched(REQUEST, request("new", 4, "db", ""), false)), ["new", "waiting"]);
}
