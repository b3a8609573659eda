//! Changes that were made on running KubeBlocks managers, and inputs with a stated expectation.

use podplan::plan::{How, Plan};
use podplan::{Code, Input, Options, Severity, plan};
use serde_json::{Value, json};

use crate::support::{repository, vectors};

fn files(folder: &str, ending: &str) -> Vec<String> {
    let names = std::fs::read_dir(repository("tests/data").join(folder)).unwrap();
    let names = names.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.filter_map(|name| name.strip_suffix(ending).map(|stem| format!("{folder}/{stem}"))).collect()
}

pub fn recordings() -> Vec<Value> {
    files("recordings", ".jsonl.gz").iter().flat_map(|name| vectors(name)).collect()
}

pub fn input_of(recording: &Value) -> (Input, Options) {
    let mut objects = recording["state"].as_array().unwrap().clone();
    let mut options = Options::default();
    options.release = Some(recording["release"].as_str().unwrap().parse().unwrap());
    match recording["kind"].as_str().unwrap() {
        "delete" => options.delete.push(recording["change"]["metadata"]["name"].as_str().unwrap().to_owned()),
        _ => objects.push(recording["change"].clone()),
    }
    (Input::from_values(objects), options)
}

fn sorted<'n>(names: impl Iterator<Item = &'n str>, keeps_order: bool) -> Value {
    let mut names: Vec<_> = names.collect();
    if !keeps_order {
        names.sort_unstable();
    }
    json!(names)
}

/// How the plan differs from what happened, if it does.
fn disagreement(recording: &Value, plan: &Plan) -> Option<String> {
    let (observed, is_ordered) = (&recording["observed"], recording["ordered"] == true);
    let said = || {
        plan.diagnostics.iter().map(|found| format!("{}: {}", found.code, found.message)).collect::<Vec<_>>()
    };
    if observed["stored"] == false || observed["request"] == "Failed" {
        return plan.ok.then(|| "it failed, and is accepted".to_owned());
    }
    let may_hang = plan.diagnostics.iter().any(|found| found.code == Code::MAY_NEVER_FINISH);
    // A stopped component takes an edit up only when it is started, which is no hang.
    let is_put_off = recording["kind"] == "edit" && observed["cluster"] == "Stopped";
    if observed["cameToRest"] == false && !is_put_off {
        // No input shows whether a ServiceAccount exists.
        let is_named = said().iter().any(|text| text.contains("whether ServiceAccount"));
        return (plan.ok && !may_hang && !is_named).then(|| "it hung, with no warning".to_owned());
    }
    if !plan.ok {
        return Some(format!("it finished, and is refused: {:?}", said()));
    }
    let plans = || plan.components.iter();
    let restarted = |how| {
        sorted(
            plans().flat_map(|plan| &plan.restart).filter(|pod| pod.how == how).map(|pod| &*pod.name),
            is_ordered,
        )
    };
    let resized =
        plans().flat_map(|plan| &plan.volumes.resize).map(|claim| (claim.name.clone(), json!(claim.to)));
    let seen = |list: &Value, keeps_order| {
        sorted(list.as_array().unwrap().iter().map(|name| name.as_str().unwrap()), keeps_order)
    };
    let (pods, claims) = (&observed["pods"], &observed["claims"]);
    let deleted = seen(&claims["deleted"], false);
    // A claim that was made again under its name is recorded only as deleted.
    let is_new = |name: &&str| !deleted.as_array().unwrap().contains(&json!(name));
    let pairs = [
        (
            "created",
            sorted(plans().flat_map(|plan| &plan.create).map(|pod| &*pod.name), false),
            seen(&pods["created"], false),
        ),
        (
            "deleted",
            sorted(plans().flat_map(|plan| &plan.delete).map(|pod| &*pod.name), false),
            seen(&pods["deleted"], false),
        ),
        ("recreated", restarted(How::Recreate), seen(&pods["recreated"], is_ordered)),
        ("new image", restarted(How::InPlace), seen(&pods["newImageInPlace"], is_ordered)),
        (
            "new claims",
            sorted(
                plans().flat_map(|plan| &plan.volumes.create).map(|claim| &*claim.name).filter(is_new),
                false,
            ),
            seen(&claims["created"], false),
        ),
        (
            "deleted claims",
            sorted(plans().flat_map(|plan| &plan.volumes.delete).map(|claim| &*claim.name), false),
            deleted.clone(),
        ),
        ("resized", Value::Object(resized.collect()), claims["resized"].clone()),
    ];
    let wrong = pairs.iter().find(|(_, planned, seen)| planned != seen);
    wrong.map(|(list, planned, seen)| format!("{list}: planned {planned}, seen {seen}"))
}

/// A warning of a hang, for a change that finished.
fn false_alarm(recording: &Value, plan: &Plan) -> Option<String> {
    let observed = &recording["observed"];
    let has_finished =
        observed["cameToRest"] == true && observed["request"] != "Failed" && observed["stored"] == true;
    // A request that follows the wrong pods can report success early, and a race decides one hang of 1.0.2.
    let is_open = |message: &str| ["requests ignore", "can hang"].iter().any(|words| message.contains(words));
    let mut hangs = plan.diagnostics.iter().filter(|found| found.code == Code::MAY_NEVER_FINISH);
    let hang = hangs.find(|found| has_finished && !is_open(&found.message))?;
    Some(format!("it finished, and is warned of: {}", hang.message))
}

fn assert_agree(recordings: &[Value], prepare: impl Fn(Input) -> Input) {
    let fault = |recording: &Value| {
        let (input, options) = input_of(recording);
        let report = plan(&prepare(input), &options);
        let plan = report.plans.last().unwrap();
        let problem = disagreement(recording, plan).or_else(|| false_alarm(recording, plan))?;
        Some(format!("{}: {problem}", recording["id"]))
    };
    let wrong: Vec<_> = recordings.iter().filter_map(fault).collect();
    assert!(wrong.is_empty(), "{} of {} wrong:\n{}", wrong.len(), recordings.len(), wrong.join("\n"));
}

#[test]
#[cfg_attr(debug_assertions, ignore = "slow unless optimised")]
fn every_recording_agrees_with_its_plan() {
    let all = recordings();
    assert!(all.len() >= 202);
    assert_agree(&all, |input| input);
}

#[test]
#[cfg_attr(debug_assertions, ignore = "slow unless optimised")]
fn a_cluster_at_rest_is_not_said_to_be_behind() {
    for recording in ["recordings/0.9.5", "recordings/1.0.2"].into_iter().flat_map(vectors) {
        let (input, options) = input_of(&recording);
        let report = plan(&input, &options);
        let alarm = report.all_diagnostics().find(|found| found.message.contains("has not applied"));
        assert_eq!(alarm, None, "{}", recording["id"]);
    }
}

#[test]
#[cfg_attr(debug_assertions, ignore = "slow unless optimised")]
fn a_redacted_recording_agrees_too() {
    let some: Vec<_> = ["recordings/0.9.5", "recordings/1.0.2"].into_iter().flat_map(vectors).collect();
    assert_agree(&some, |input| Input::from_text(podplan::redact(&input).text));
}

#[test]
fn every_case_meets_its_expectation() {
    let cases = files("cases", ".yaml");
    assert_eq!(cases.len(), 14);
    for case in cases {
        let read =
            |ending| std::fs::read_to_string(repository(&format!("tests/data/{case}{ending}"))).unwrap();
        let expected: Value = serde_json::from_str(&read(".expect.json")).unwrap();
        let mut options = Options::default();
        options.release = expected["release"].as_str().map(|release| release.parse().unwrap());
        let report = plan(&Input::from_text(read(".yaml")), &options);
        let components = || report.plans.last().unwrap().components.iter();
        let codes: Vec<_> = report
            .all_diagnostics()
            .filter(|found| found.severity != Severity::Note)
            .map(|found| json!(found.code))
            .collect();
        let found = json!({
            "ok": report.ok,
            "create": sorted(components().flat_map(|plan| &plan.create).map(|pod| &*pod.name), false),
            "delete": sorted(components().flat_map(|plan| &plan.delete).map(|pod| &*pod.name), false),
            "disksDeleted": sorted(components().flat_map(|plan| &plan.volumes.delete).map(|claim| &*claim.name), false),
        });
        for (key, value) in found.as_object().unwrap().iter().filter(|(key, _)| expected.get(key).is_some()) {
            assert_eq!(*value, expected[key], "{case}: {key}: {report:#?}");
        }
        if let Some(wanted) = expected["codes"].as_array() {
            assert!(
                wanted.iter().all(|code| codes.contains(code)) && wanted.is_empty() == codes.is_empty(),
                "{case}: {codes:?}"
            );
        }
    }
}
