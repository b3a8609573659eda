//! Whatever stands in any field, the answer is a report.

use podplan::status::{Timestamp, status};
use podplan::validate::schema::validate;
use podplan::{Input, derived};
use serde_json::{Value, json};

const OBJECTS: &str = include_str!("objects.yaml");

fn pointers(value: &Value, path: &str, found: &mut Vec<String>) {
    found.push(path.to_owned());
    for (key, child) in value.as_object().into_iter().flatten() {
        pointers(child, &format!("{path}/{}", key.replace('/', "~1")), found);
    }
    for (index, child) in value.as_array().into_iter().flatten().enumerate() {
        pointers(child, &format!("{path}/{index}"), found);
    }
}

#[test]
#[cfg_attr(debug_assertions, ignore = "slow unless optimised")]
fn no_value_in_any_field_causes_a_panic_or_a_refusal_without_a_reason() {
    let objects: Value =
        Input::from_text(OBJECTS).documents().iter().map(|each| each.value.clone()).collect();
    assert!(validate(&Input::from_values([objects.clone()]), &Default::default()).ok);
    let mut paths = Vec::new();
    pointers(&objects, "", &mut paths);
    let odd = [
        json!(null),
        json!("é\n"),
        json!(i64::MAX),
        json!(i64::MIN),
        json!(1e300),
        json!([null, 1]),
        json!({}),
    ];
    let mut refusals = 0;
    for (path, value) in paths.iter().flat_map(|path| odd.iter().map(move |value| (path, value))) {
        let mut broken = objects.clone();
        *broken.pointer_mut(path).unwrap() = value.clone();
        // Given twice, so that each is also an update of the sound one.
        let input = Input::from_values([broken, objects[0].clone(), objects[1].clone()]);
        let validation = validate(&input, &Default::default());
        let status = status(&input, Timestamp::MAX, &Default::default());
        let mut options = derived::Options::default();
        options.claims = vec!["none".into()];
        let derived = derived::derive(&input, &options);
        for (ok, diagnostics) in [
            (validation.ok, &validation.diagnostics),
            (status.ok, &status.diagnostics),
            (derived.ok, &derived.diagnostics),
        ] {
            assert_eq!(ok, !diagnostics.iter().any(|found| found.is_error()), "{path} = {value}");
            assert!(diagnostics.iter().all(|found| !found.help.is_empty()), "{path} = {value}");
        }
        refusals += usize::from(!validation.ok);
    }
    assert!(refusals > 300, "{refusals}");
}
