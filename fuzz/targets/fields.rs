//! The small languages inside fields: pod names, definition patterns, times, the queue, the record
//! of applied requests, and compressed revision maps. The first byte picks the field.
#![no_main]

use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use podplan::Input;
use podplan::status::{Timestamp, status};
use serde_json::Value;

static SITUATION: LazyLock<Value> = LazyLock::new(|| {
    let input = Input::from_text(include_str!("fields.yaml"));
    input.documents().iter().map(|document| document.value.clone()).collect()
});

const FIELDS: &[&str] = &[
    "/0/metadata/annotations/kubeblocks.io~1ops-request",
    "/0/metadata/annotations/podplan.io~1applied",
    "/0/spec/componentSpecs/0/componentDef",
    "/0/spec/componentSpecs/0/offlineInstances/0",
    "/1/metadata/name",
    "/2/status/conditions/0/lastTransitionTime",
    "/2/status/conditions/0/message",
    "/2/status/currentRevisions/zstd",
    "/3/status/startTimestamp",
    "/4/spec/horizontalScaling/0/scaleIn/onlineInstancesToOffline/0",
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((choice, bytes)) = bytes.split_first() else { return };
    let field = FIELDS[usize::from(*choice) % FIELDS.len()];
    let text = if field.ends_with("zstd") {
        BASE64_STANDARD.encode([b"\x28\xb5\x2f\xfd", bytes].concat())
    } else {
        String::from_utf8_lossy(bytes).into_owned()
    };
    let mut objects = SITUATION.clone();
    *objects.pointer_mut(field).unwrap() = text.into();

    let input = Input::from_values([objects]);
    assert_eq!(podplan::plan(&input, &Default::default()).plans.len(), 1);
    podplan::validate::schema::validate(&input, &Default::default());
    status(&input, Timestamp::UNIX_EPOCH, &Default::default());
    if field.contains("podplan.io") {
        podplan::simulate::simulate(&input, &Default::default());
    }
});
