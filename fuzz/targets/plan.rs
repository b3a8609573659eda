//! The whole path from text to a rendered plan, and the other quick answers that text can be asked for.
#![no_main]

use podplan::status::{Timestamp, status};
use podplan::{Goal, Input, Options, Severity, render};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let input = Input::from_text(text);
    let mut options = Options::default();
    options.pod_map = true;
    let report = podplan::plan(&input, &options);
    assert_eq!(report.ok, report.all_diagnostics().all(|found| found.severity != Severity::Error));
    render::text(&report, &input, Default::default());
    render::markdown(&report);
    render::sarif(&report);
    render::github(&report);

    let mut goal = Goal::default();
    goal.replicas = Some(2);
    podplan::suggest(&input, &goal);
    podplan::redact(&input);
    podplan::convert::convert(&input, &Default::default());
    podplan::derived::derive(&input, &Default::default());
    podplan::validate::schema::validate(&input, &Default::default());
    status(&input, Timestamp::UNIX_EPOCH, &Default::default());
});
