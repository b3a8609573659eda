//! Any text is read or refused, and what was read is written back as the same value.
#![no_main]

use podplan::Input;
use podplan::input::{parse_json, to_yaml};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let _ = parse_json(text);
    let input = Input::from_text(text);
    for (index, document) in input.documents().iter().enumerate() {
        assert!(input.source(index, "spec.componentSpecs[0].replicas").is_some());
        let written = to_yaml(&document.value);
        let read = Input::from_text(written.as_str());
        assert_eq!(read.documents().first().map(|read| &read.value), Some(&document.value), "{written}");
    }
});
