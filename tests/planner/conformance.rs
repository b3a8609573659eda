//! Answers that were computed by KubeBlocks' own logic.

use podplan::plan::{Plan, PodChange};
use podplan::{Code, File, Input, Options, Severity, plan};
use serde_json::{Value, json};

use crate::support::{repository, shared, vectors};

fn pods(pods: &[PodChange]) -> Value {
    pods.iter().map(|pod| json!({"name": pod.name, "template": pod.template})).collect()
}

/// A plan in the form of the vectors, which leave out pods that cannot be named.
fn answer(plan: &Plan, expected: &Value) -> Value {
    if !plan.ok {
        return json!({"ok": false, "code": plan.diagnostics[0].code});
    }
    let components = plan.components.iter().enumerate().map(|(index, component)| {
        let mut answer = serde_json::to_value(&component.after).unwrap();
        answer["name"] = json!(component.name);
        let has_pods = !component.create.is_empty() || !component.delete.is_empty();
        if has_pods || expected["components"][index].get("create").is_some() {
            answer["create"] = pods(&component.create);
            answer["delete"] = pods(&component.delete);
        }
        answer
    });
    let mut answer = json!({"ok": true, "components": components.collect::<Value>()});
    if !plan.aborts.is_empty() {
        answer["aborts"] = json!(plan.aborts);
    }
    answer
}

fn on_main() -> Options {
    let mut options = Options::default();
    options.release = Some(podplan::Release::MAIN);
    options
}

fn plan_case(case: &Value) -> Plan {
    let input = Input::from_values(case["objects"].as_array().unwrap().clone());
    plan(&input, &on_main()).plans.pop().unwrap()
}

#[test]
fn every_vector_gives_its_expected_answer() {
    let cases = vectors("plan");
    assert_eq!(cases.len(), 1500);
    let mut wrong = Vec::new();
    for case in &cases {
        let answer = answer(&plan_case(case), &case["expect"]);
        if answer != case["expect"] {
            wrong.push(format!(
                "{} {}\n  expected {}\n  got      {answer}",
                case["id"], case["family"], case["expect"]
            ));
        }
    }
    assert!(wrong.is_empty(), "{} wrong:\n{}", wrong.len(), wrong.join("\n"));
}

#[test]
fn a_request_may_never_finish_exactly_where_kubeblocks_awaits_other_pods() {
    let mut wrong = Vec::new();
    for case in vectors("plan").iter().filter(|case| case["expect"]["ok"] == true) {
        let components = case["expect"]["components"].as_array().unwrap();
        let warns = plan_case(case).diagnostics.iter().any(|found| found.code == Code::MAY_NEVER_FINISH);
        // The vectors say nothing of the pods of shards that they do not name.
        if components.iter().all(|component| component.get("create").is_some())
            && warns != case.get("upstreamPredicts").is_some()
        {
            wrong.push(format!("{} warns: {warns}", case["id"]));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
#[cfg_attr(debug_assertions, ignore = "slow unless optimised")]
fn text_and_redacted_text_give_the_same_answers_as_objects() {
    for case in vectors("plan") {
        let documents: Vec<_> =
            case["objects"].as_array().unwrap().iter().map(podplan::input::to_yaml).collect();
        let input = Input::from_text(documents.join("---\n"));
        for input in [Input::from_text(podplan::redact(&input).text), input] {
            let report = plan(&input, &on_main());
            let last = report.plans.last().unwrap();
            assert_eq!(answer(last, &case["expect"]), case["expect"], "{}", case["id"]);
            for found in last.diagnostics.iter().filter(|found| found.severity != Severity::Note) {
                assert!(
                    found.source.is_some() && !found.help.is_empty() && !found.path.is_empty(),
                    "{found:?}"
                );
            }
        }
    }
}

#[test]
fn every_published_pair_gives_its_expected_answer() {
    let Some(examples) = shared("kubeblocks/examples") else { return };
    let expected = std::fs::read_to_string(examples.join("expected.jsonl")).unwrap();
    assert_eq!(expected.lines().count(), 92);
    for line in expected.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let files = ["cluster", "request"].map(|key| {
            let name = case[key].as_str().unwrap();
            File::new(name, std::fs::read_to_string(examples.join(name)).unwrap())
        });
        let report = plan(&Input::from_files(files), &on_main());
        assert_eq!(report.plans.len(), 1, "{line}: {:?}", report.diagnostics);
        assert_eq!(answer(&report.plans[0], &case["expect"]), case["expect"], "{line}");
    }
}

#[test]
fn every_reported_situation_gives_its_verdict_pods_and_hazards() {
    let files =
        std::fs::read_dir(repository("tests/data/reports")).unwrap().map(|entry| entry.unwrap().path());
    let situations: Vec<_> =
        files.filter(|path| path.extension().is_some_and(|extension| extension == "yaml")).collect();
    assert_eq!(situations.len(), 26);
    for path in situations {
        let expected: Value =
            serde_json::from_slice(&std::fs::read(path.with_extension("expect.json")).unwrap()).unwrap();
        let input = Input::from_text(std::fs::read_to_string(&path).unwrap());
        for input in [Input::from_text(podplan::redact(&input).text), input] {
            let report = plan(&input, &on_main());
            assert_eq!(expected["ok"], report.ok, "{path:?}: {report:#?}");
            let Some(hazards) = expected["hazards"].as_array() else { continue };
            let component = &report.plans[0].components[0];
            for (key, pods) in [("create", &component.create), ("delete", &component.delete)] {
                assert_eq!(
                    pods.iter().map(|pod| pod.name.as_str()).collect::<Value>(),
                    expected[key],
                    "{path:?}"
                );
            }
            let warnings = report.all_diagnostics().filter(|found| found.severity == Severity::Warning);
            let warnings: Vec<Value> = warnings.map(|found| json!(found.code)).collect();
            assert!(hazards.iter().all(|code| warnings.contains(code)), "{path:?}: {warnings:?}");
            assert_eq!(warnings.is_empty(), hazards.is_empty(), "{path:?}: {warnings:?}");
        }
    }
}
