use serde_json::json;

use super::*;

const REQUEST: Resource = Resource::OpsRequest;
const KIND: Kind = Kind::OPS_REQUEST;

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
    assert_eq!(cache.watched(KIND, Event::Apply(request("a", 5, "db", "Pending"))), []);
    assert_eq!(cache.watched(KIND, Event::Apply(request("a", 7, "db", "Running"))), []);
    assert_eq!(cache.get(&Key::request("shop", "a")).unwrap()["status"]["phase"], "Running");
}

#[test]
fn a_late_reply_does_not_bring_back_a_deleted_object() {
    let mut cache = Cache::default();
    cache.watched(KIND, Event::Delete(request("a", 9, "db", "Running")));
    cache.replied(REQUEST, request("a", 8, "db", "Running"));
    assert_eq!(cache.len(KIND), 0);
}

#[test]
fn a_late_not_found_does_not_drop_a_new_object_of_that_name() {
    let mut cache = Cache::default();
    cache.watched(KIND, Event::Apply(request("a", 9, "db", "")));
    cache.gone(&Key::request("shop", "a"), Some(4));
    assert_eq!(cache.len(KIND), 1);
}

#[test]
fn a_new_list_drops_what_was_deleted_meanwhile_and_wakes_only_for_changes() {
    let mut cache = Cache::default();
    cache.watched(KIND, Event::InitApply(request("a", 1, "one", "Running")));
    cache.watched(KIND, Event::InitApply(request("b", 2, "two", "Running")));
    cache.watched(KIND, Event::Init);
    assert_eq!(cache.watched(KIND, Event::InitApply(request("a", 1, "one", "Running"))), []);
    assert_eq!(names(cache.watched(KIND, Event::InitDone)), ["b"]);
    assert_eq!(cache.of_cluster(KIND.kind, "shop", "one")[0].name, "a");
    assert!(cache.of_cluster(KIND.kind, "shop", "two").is_empty());
}

#[test]
fn a_change_wakes_only_the_unfinished_requests_of_its_own_cluster() {
    let mut cache = Cache::default();
    cache.watched(KIND, Event::InitApply(request("done", 1, "db", "Succeed")));
    cache.watched(KIND, Event::InitApply(request("waiting", 2, "db", "Pending")));
    cache.watched(KIND, Event::InitApply(request("elsewhere", 3, "other", "Running")));
    assert_eq!(names(cache.watched(KIND, Event::Apply(request("new", 4, "db", "")))), ["new", "waiting"]);
}
