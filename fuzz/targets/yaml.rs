//! Any text is read or refused, and what was read is written back as the same value.
#![no_main]

use podplan::input::{parse_json, to_yaml};
use podplan::{File, Input};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let _ = parse_json(text);
    let input = Input::from_text(text);
    let mut lean = Input::default();
    lean.add_lean_file(File::new(Input::UNNAMED, text), &|_| ());
    if input.is_readable() {
        assert_eq!(lean.diagnostics(), input.diagnostics());
        assert_eq!(lean.documents().len(), input.documents().len());
    }
    for (index, document) in input.documents().iter().enumerate() {
        assert!(input.source(index, "spec.componentSpecs[0].replicas").is_some());
        let written = to_yaml(&document.value);
        let read = Input::from_text(written.as_str());
        assert_eq!(read.documents().first().map(|read| &read.value), Some(&document.value), "{written}");
    }
});
