//! Every code is explained, fires in its sample, and does not in its near miss.

use podplan::explain::{Catalogue, Entry, Sample};
use podplan::{Code, Input, Severity};

use crate::run::{Folder, Outcome, assert_contains};
use crate::support::repository;

fn run(sample: &Sample) -> Outcome {
    Folder::new().with("sample.yaml", &sample.manifests).run(&format!("{} -o json", sample.command))
}

fn is_hazard_of_accepted_change(entry: &Entry) -> bool {
    entry.code.is_hazard() && entry.code != Code::PARTLY_APPLIED
}

fn fault(entry: &Entry) -> Option<String> {
    let code = entry.code.as_str();
    let near_miss = entry.near_miss.as_ref()?;
    let (hit, miss) = (run(&entry.sample), run(near_miss));
    let fires = |outcome: &Outcome| outcome.codes().iter().any(|found| found == code);
    if !fires(&hit) {
        Some(format!("does not fire in its sample, which gives {:?}", hit.codes()))
    } else if fires(&miss) {
        Some("fires in its near miss".into())
    } else if miss.status != 0 {
        Some(format!("has a near miss that fails with {:?}", miss.codes()))
    } else if is_hazard_of_accepted_change(entry) && hit.status != 0 {
        Some(format!("has a sample that is refused with {:?}", hit.codes()))
    } else {
        None
    }
}

#[test]
fn every_code_has_exactly_one_entry() {
    let catalogue = Catalogue::load();
    let entries = |code: &Code| catalogue.entries().iter().filter(|entry| entry.code == *code).count();
    let wrong: Vec<_> = Code::all().filter(|code| entries(code) != 1).map(Code::as_str).collect();
    assert!(wrong.is_empty(), "these need one entry in src/explain/: {wrong:?}");
}

#[test]
fn every_entry_of_every_file_is_in_the_catalogue() {
    let mut written = 0;
    for path in std::fs::read_dir(repository("src/explain")).unwrap().map(|entry| entry.unwrap().path()) {
        if path.extension().is_some_and(|extension| extension == "yaml") {
            let input = Input::from_text(std::fs::read_to_string(&path).unwrap());
            assert_eq!(input.diagnostics(), [], "{path:?}");
            written += input.documents().len();
        }
    }
    // A hazard has its entry beside its check.
    let hazards = Code::all().filter(|code| code.is_hazard()).count();
    assert_eq!(Catalogue::load().entries().len(), written + hazards);
}

#[test]
fn every_code_fires_in_its_sample_and_not_in_its_near_miss() {
    let catalogue = Catalogue::load();
    let faults =
        catalogue.entries().iter().filter_map(|entry| Some(format!("{} {}", entry.code, fault(entry)?)));
    let faults: Vec<_> = faults.collect();
    assert!(faults.is_empty(), "{faults:#?}");
}

/// Their samples need a server, so the tests of admission, of the reconciler and on a real cluster make them fire.
#[test]
fn only_the_codes_of_a_server_lack_a_near_miss() {
    let catalogue = Catalogue::load();
    let without = catalogue.entries().iter().filter(|entry| entry.near_miss.is_none());
    assert_eq!(
        without.map(|entry| entry.code).collect::<Vec<_>>(),
        [
            Code::BACKUP_NAMESPACE_NOT_ALLOWED,
            Code::REQUEST_ALREADY_STARTED,
            Code::PLAN_CHANGED,
            Code::UNREADABLE_CLUSTER,
            Code::INVALID_ACCEPTANCE,
        ]
    );
}

#[test]
fn every_hazard_can_be_denied_and_allowed() {
    for entry in Catalogue::load().entries().iter().filter(|entry| is_hazard_of_accepted_change(entry)) {
        let (folder, code) = (Folder::new().with("sample.yaml", &entry.sample.manifests), entry.code);
        assert_eq!(code.severity(), Severity::Warning);
        let run = |flags: &str| folder.run(&format!("{} {flags}", entry.sample.command));
        let denied = run(&format!("--deny {code}"));
        assert_eq!(denied.status, 1, "{code}");
        assert_contains(&denied.stdout, &format!("error[{code}]"));
        assert_contains(&denied.stdout, "Denied by policy");
        assert_eq!(run("--deny warnings").status, 1, "{code}");
        let allowed = run(&format!("--allow {code}"));
        assert_eq!((allowed.status, allowed.stdout.contains(code.as_str())), (0, false), "{code}");
    }
}

#[test]
fn explain_lists_every_code_and_corrects_a_slip() {
    let list = Folder::new().run("podplan explain").stdout;
    Code::all().for_each(|code| assert_contains(&list, &format!("  {code} ")));
    let slip = Folder::new().run("podplan explain delete-volumes");
    assert_eq!(slip.status, 2);
    assert_contains(&slip.stderr, "Did you mean `deletes-volumes`?");
}
