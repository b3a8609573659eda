//! Holds an object against a rule table, as if its defaults were filled in.

use std::borrow::Cow;

use indexmap::IndexMap;
use serde_json::{Map, Value};

use super::pattern::{Pattern, is_quantity};
use super::releases::{ALL, Releases};
use super::rule::{Rule, Shape};
use crate::api::{Field, items};
use crate::diagnostic::Code;
use crate::diagnostic::wording::{did_you_mean, listed, quoted};

/// Reports what one release's API server refuses in a field that is set.
pub(super) fn check(field: &Field, rule: &Rule, release: Releases) {
    match rule.shape {
        Shape::Anything => {}
        Shape::Flag => drop(field.flag()),
        Shape::Integer { least, most, .. } => check_integer(field, least, most),
        Shape::Text { pattern, longest } => check_text(field, pattern, longest),
        Shape::Choice(choices) => check_choice(field, choices),
        Shape::Quantity => check_quantity(field),
        Shape::IntegerOrText if field.value().is_string() || whole(field.value()).is_some() => {}
        Shape::IntegerOrText => field.report_type("a whole number or text"),
        Shape::List { item, fewest, most, keys } => {
            field.items().for_each(|value| check(&value, item, release));
            check_length(field, fewest.into(), most.map_or(usize::MAX, usize::from));
            if let Some(keys) = keys.filter(|_| items(field.value()).len() > 1) {
                check_unique(field, keys, item);
            }
        }
        Shape::Map(rule) => {
            field
                .entries()
                .filter(|(_, value)| value.is_set())
                .for_each(|(_, value)| check(&value, rule, release));
        }
        Shape::Mapping(_) if !field.value().is_object() => return field.report_type("a mapping"),
        Shape::Mapping(_) => {
            for (key, rule) in rule.fields(release) {
                let value = field.get(key);
                if value.is_set() {
                    check(&value, rule, release);
                } else if rule.is_needed_in(release) {
                    value.report_missing();
                }
            }
        }
    }
    if let Some(also) = rule.also {
        also(field, release);
    }
}

/// JSON does not tell `3.0` from `3`.
pub(super) fn whole(value: &Value) -> Option<i64> {
    let as_float = value.as_f64().filter(|number| number.fract() == 0.0 && number.abs() < i64::MAX as f64);
    value.as_i64().or(as_float.map(|number| number as i64))
}

fn check_integer(field: &Field, least: Option<i16>, most: Option<u16>) {
    let Some(number) = whole(field.value()) else { return field.report_type("a whole number") };
    let help = match (least.map(i64::from), most.map(i64::from)) {
        (Some(least), Some(most)) if number < least || number > most => format!("Use {least} to {most}."),
        (Some(least), None) if number < least => format!("Use {least} or more."),
        _ => return,
    };
    field.report(Code::INVALID_VALUE, &format!("is {number}, which is out of range"), &help);
}

fn check_text(field: &Field, pattern: Pattern, longest: Option<u16>) {
    let Some(text) = field.text() else { return };
    if let Some(longest) = longest.filter(|longest| text.chars().count() > usize::from(*longest)) {
        let problem = format!("has {} characters", text.chars().count());
        field.report(Code::INVALID_VALUE, &problem, &format!("Use at most {longest}."));
    } else if !pattern.matches(text) {
        report_text(field, text, pattern.help());
    }
}

fn check_choice(field: &Field, choices: &[&str]) {
    if let Some(text) = field.text().filter(|text| !choices.contains(text)) {
        let choices_text = choices.iter().map(|choice| quoted(choice)).collect::<Vec<_>>().join(", ");
        report_text(field, text, &format!("{}Use one of {choices_text}.", did_you_mean(text, choices)));
    }
}

fn check_quantity(field: &Field) {
    match field.value() {
        Value::String(text) if !is_quantity(text) => {
            report_text(
                field,
                text,
                "Write a quantity such as `500m`, `2` or `20Gi`, without spaces or a `B`.",
            );
        }
        Value::Number(number) if whole(field.value()).is_none() => {
            let problem = format!("is the bare number {number}, but a CRD takes only whole numbers and text");
            field.report(Code::WRONG_TYPE, &problem, &format!("Put it in quotes: \"{number}\"."));
        }
        Value::String(_) | Value::Number(_) => {}
        _ => field.report_type("a quantity"),
    }
}

fn report_text(field: &Field, text: &str, help: &str) {
    if text.contains("{{") || text.contains("${") {
        // This names the unrendered template as the cause.
        return field.report_type("text");
    }
    let problem =
        if text.is_empty() { "cannot be empty".to_owned() } else { format!("cannot be {}", quoted(text)) };
    field.report(Code::INVALID_VALUE, &problem, help);
}

fn check_length(list: &Field, fewest: usize, most: usize) {
    let Some(values) = list.value().as_array() else { return };
    if values.iter().any(Value::is_null) {
        list.report(Code::WRONG_TYPE, "has an empty item", "Remove the `-` that nothing follows.");
    }
    if values.len() < fewest {
        list.report(Code::INVALID_VALUE, "is empty", "Add an item, or leave the field out.");
    } else if values.len() > most {
        list.report(
            Code::INVALID_VALUE,
            &format!("has {} items", values.len()),
            &format!("Use at most {most}."),
        );
    }
}

/// What tells an item from the others in its list.
fn identity(item: &Value, keys: &[&str], rule: &Rule) -> String {
    if keys.is_empty() {
        spelled(item)
    } else {
        keys.iter().map(|key| spelled(&key_of(item, key, rule))).collect::<Vec<_>>().join("/")
    }
}

fn key_of<'v>(item: &'v Value, key: &str, rule: &Rule) -> Cow<'v, Value> {
    rule.field(key, ALL).map_or(Cow::Borrowed(&item[key]), |rule| rule.or_default(&item[key]))
}

fn spelled(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn check_unique(list: &Field, keys: &[&str], rule: &Rule) {
    let mut seen = IndexMap::<String, usize>::new();
    for item in list.items().filter(|item| keys.iter().all(|key| !key_of(item.value(), key, rule).is_null()))
    {
        let identity = identity(item.value(), keys, rule);
        if let Some(earlier) = seen.insert(identity.clone(), item.index()) {
            let place = keys.first().map_or(item, |key| item.get(key));
            let problem = format!("repeats {} from item {earlier}", quoted(&identity));
            place.report(Code::DUPLICATE_NAME, &problem, "Remove one of the two, or rename it.");
        }
    }
}

/// Reports what one release's API server refuses in the change of a mapping from `old`.
pub(super) fn check_update(field: &Field, old: &Value, rule: &Rule, release: Releases) {
    if !field.value().is_object() || !old.is_object() {
        return;
    }
    for (key, rule) in rule.fields(release) {
        let (new, old) = (field.get(key), &old[key]);
        let problem = match (!old.is_null(), new.is_set()) {
            (true, false) if rule.unremovable_in & release != 0 => "cannot be removed".to_owned(),
            (false, true) if rule.unaddable_in & release != 0 => "cannot be added later".to_owned(),
            (true, true) if rule.immutable_in & release != 0 && !is_same(old, new.value(), rule, release) => {
                describe_change(old, new.value())
            }
            _ => {
                check_update(&new, old, rule, release);
                continue;
            }
        };
        new.report(
            Code::IMMUTABLE_FIELD,
            &problem,
            "Keep it as it was, or create a new object under another name.",
        );
    }
}

pub(super) fn describe_change(old: &Value, new: &Value) -> String {
    if old.is_array() || old.is_object() {
        return "cannot change once it is set".to_owned();
    }
    format!("cannot change from {} to {}", listed(&[spelled(old)]), listed(&[spelled(new)]))
}

/// Equality as the API server sees it: of known fields only, and of keyed lists in any order.
fn is_same(old: &Value, new: &Value, rule: &Rule, release: Releases) -> bool {
    let (old, new) = (&*rule.or_default(old), &*rule.or_default(new));
    match (rule.shape, old, new) {
        (Shape::Mapping(_), Value::Object(before), Value::Object(after)) => {
            keys_of_both(before, after).all(|key| match rule.field(key, release) {
                Some(rule) => is_same(&old[key], &new[key], rule, release),
                None => !rule.is_open || old[key] == new[key],
            })
        }
        (Shape::Map(rule), Value::Object(before), Value::Object(after)) => {
            keys_of_both(before, after).all(|key| is_same(&old[key], &new[key], rule, release))
        }
        (Shape::List { item, keys, .. }, Value::Array(_), Value::Array(_)) => {
            let (before, after) = (in_key_order(old, keys, item), in_key_order(new, keys, item));
            before.len() == after.len()
                && before.iter().zip(after).all(|(old, new)| is_same(old, new, item, release))
        }
        (_, Value::Number(_), Value::Number(_)) => old.as_f64() == new.as_f64(),
        _ => old == new,
    }
}

fn keys_of_both<'v>(
    old: &'v Map<String, Value>,
    new: &'v Map<String, Value>,
) -> impl Iterator<Item = &'v String> {
    old.keys().chain(new.keys().filter(|key| !old.contains_key(*key)))
}

fn in_key_order<'v>(list: &'v Value, keys: Option<&[&str]>, rule: &Rule) -> Vec<&'v Value> {
    let Some(keys) = keys else { return items(list).iter().collect() };
    let mut sorted: Vec<_> = items(list).iter().collect();
    sorted.sort_by_cached_key(|item| identity(item, keys, rule));
    sorted
}
