//! Any body is refused or answered, and so is any object in a well-formed review.
#![no_main]

use std::sync::Arc;

use podplan::Input;
use podplan::admission::{Reference, Review, State, decide};
use podplan::api::Kind;
use serde_json::{Value, json};

/// The objects that an API server would hold.
struct Stored(Vec<Arc<Value>>);

impl State for Stored {
    fn get(&self, reference: &Reference) -> Option<Arc<Value>> {
        let mut alike = self.of_cluster(reference.kind, "", "").into_iter();
        alike.find(|object| object["metadata"]["name"] == reference.name.as_str())
    }

    fn of_cluster(&self, kind: Kind, _: &str, _: &str) -> Vec<Arc<Value>> {
        self.0.iter().filter(|object| Kind::of(object) == Some(kind)).cloned().collect()
    }

    fn is_complete(&self, _: Kind, _: &str) -> bool {
        true
    }
}

fn answer(body: &[u8], stored: &Stored) {
    let Ok(review) = Review::from_json(body) else { return };
    let response = decide(&review, stored, &Default::default()).response(&review.uid);
    assert_eq!(response["response"]["uid"], review.uid);
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let input = Input::from_text(text);
    let mut stored =
        Stored(input.documents().iter().map(|document| Arc::new(document.value.clone())).collect());
    answer(text.as_bytes(), &stored);

    // The last document is the write, and those before it are the state.
    let Some(object) = stored.0.pop() else { return };
    let name = object["metadata"]["name"].as_str().unwrap_or_default();
    let old = Kind::of(&object).and_then(|kind| stored.get(&Reference::new(kind, "", name)));
    let operation = if old.is_some() { "UPDATE" } else { "CREATE" };
    let request = json!({"uid": "1", "operation": operation, "object": object, "oldObject": old});
    let body = json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request});
    answer(body.to_string().as_bytes(), &stored);
});
