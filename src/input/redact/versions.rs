//! Shows that a hidden field differs between two versions of a Cluster, and nothing of its values.
//!
//! Each value becomes `hidden-1`, `hidden-2` and so on in the order of the versions, which is no hash.

use indexmap::IndexSet;
use serde_json::Value;

use crate::api::items;

/// One place in one version: as it was given, and what redaction has kept of it.
pub(super) type Version<'v> = (&'v Value, &'v mut Value);

/// The lists whose items have names, and fields of their own.
const NAMED_LISTS: [&str; 5] =
    ["componentSpecs", "shardings", "shardingSpecs", "shardTemplates", "instances"];
/// The mappings whose fields differ in their effect.
const MAPPINGS: [&str; 2] = ["template", "schedulingPolicy"];

/// Returns whether it marked any field.
pub(super) fn mark_differences(versions: &mut [Version]) -> bool {
    let keys = versions.iter().filter_map(|(whole, _)| whole.as_object()).flat_map(|fields| fields.keys());
    let keys: IndexSet<&str> = keys.map(String::as_str).filter(|key| is_field_name(key)).collect();
    let mut is_marked = false;
    for key in keys {
        let of_whole = classes(versions.iter().map(|(whole, _)| &whole[key]));
        if of_whole.iter().all(|class| *class == of_whole[0]) {
            continue;
        }
        is_marked |= if NAMED_LISTS.contains(&key) {
            mark_items(versions, key)
        } else if MAPPINGS.contains(&key) {
            let inner = versions
                .iter_mut()
                .map(|(whole, kept)| (&whole[key], crate::api::object::field(kept, &[key])));
            mark_differences(&mut inner.collect::<Vec<_>>())
        } else if of_whole == classes(versions.iter().map(|(_, kept)| &kept[key])) {
            false
        } else {
            let is_partly_kept = versions.iter().any(|(_, kept)| !is_empty(&kept[key]));
            let name = if is_partly_kept { format!("{key}Hidden") } else { key.to_owned() };
            for ((_, kept), class) in versions.iter_mut().zip(of_whole).filter(|(_, class)| *class > 0) {
                *crate::api::object::field(kept, &[&name]) = format!("hidden-{class}").into();
            }
            true
        };
    }
    is_marked
}

fn mark_items(versions: &mut [Version], key: &str) -> bool {
    let mut by_name = indexmap::IndexMap::<&str, Vec<Version>>::new();
    for (whole, kept) in versions.iter_mut() {
        let wholes: indexmap::IndexMap<_, _> =
            items(&whole[key]).iter().filter_map(|item| Some((item["name"].as_str()?, item))).collect();
        for item in kept.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten() {
            if let Some((name, whole)) = item["name"].as_str().and_then(|name| wholes.get_key_value(name)) {
                by_name.entry(name).or_default().push((whole, item));
            }
        }
    }
    by_name.values_mut().fold(false, |is_marked, versions| mark_differences(versions) | is_marked)
}

/// The same number for equal values, and 0 for an empty one.
fn classes<'v>(values: impl Iterator<Item = &'v Value>) -> Vec<usize> {
    /// Any value after this many different ones counts as another, which keeps the search linear.
    const MOST_COMPARED: usize = 64;
    let (mut seen, mut classes) = (Vec::new(), Vec::new());
    for value in values {
        let known = seen.iter().take(MOST_COMPARED).position(|other| *other == value).map(|place| place + 1);
        classes.push(if is_empty(value) { Some(0) } else { known }.unwrap_or_else(|| {
            seen.push(value);
            seen.len()
        }));
    }
    classes
}

fn is_empty(value: &Value) -> bool {
    match value {
        Value::Object(fields) => fields.is_empty(),
        Value::Array(items) => items.is_empty(),
        other => other.is_null() || *other == false || *other == "",
    }
}

/// Any other key could itself be something to hide.
fn is_field_name(key: &str) -> bool {
    key.len() <= 40
        && key.starts_with(|first: char| first.is_ascii_lowercase())
        && key.bytes().all(|byte| byte.is_ascii_alphabetic())
}
