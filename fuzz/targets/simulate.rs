//! Any text through the reconciler's state machine.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let simulation = podplan::simulate(&podplan::Input::from_text(text), &Default::default());
    assert!(simulation.timeline.is_sorted_by_key(|step| (step.step, step.time)));
});
