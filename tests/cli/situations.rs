//! Situations that hurt people, and the pairs that KubeBlocks publishes.

use serde_json::Value;

use crate::run::{assert_contains, items, shell};
use crate::support::{repository, shared};

#[test]
fn every_situation_gives_its_verdict_pods_and_hazards() {
    let folder = repository("tests/data/reports");
    let names =
        std::fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let names: Vec<_> = names.filter_map(|name| name.strip_suffix(".yaml").map(str::to_owned)).collect();
    assert_eq!(names.len(), 26);
    for name in names {
        let expected = std::fs::read_to_string(folder.join(format!("{name}.expect.json"))).unwrap();
        let expected: Value = serde_json::from_str(&expected).unwrap();
        let json = shell(&folder, &format!("podplan plan -f {name}.yaml -o json"));
        let text = shell(&folder, &format!("podplan plan -f {name}.yaml"));
        let status = i32::from(expected["ok"] == false);
        assert_eq!(
            (&json.json()["ok"], json.status, text.status),
            (&expected["ok"], status, status),
            "{name}"
        );
        if expected["ok"] == false {
            assert_contains(&text.stdout, &format!("error[{}]", json.refusal()));
            continue;
        }
        for (list, sign) in [("create", '+'), ("delete", '-')] {
            assert_eq!(Value::from(json.pods(list)), expected[list], "{name}");
            json.pods(list).iter().for_each(|pod| assert_contains(&text.stdout, &format!("{sign} {pod} ")));
        }
        for hazard in items(&expected["hazards"]).iter().map(|hazard| hazard.as_str().unwrap()) {
            assert!(json.codes().iter().any(|code| code == hazard), "{name} lacks {hazard}");
            assert_contains(&text.stdout, &format!("warning[{hazard}]"));
        }
        assert_eq!(
            text.stdout.contains("warning"),
            !items(&expected["hazards"]).is_empty(),
            "{}",
            text.stdout
        );
        assert!(text.stdout.matches("unchecked").count() <= 1, "{}", text.stdout);
    }
}

#[test]
fn every_published_pair_gives_its_answer_before_and_after_converting() {
    let Some(folder) = shared("kubeblocks/examples") else { return };
    let cases = std::fs::read_to_string(folder.join("expected.jsonl")).unwrap();
    assert_eq!(cases.lines().count(), 92);
    for case in cases.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let (cluster, request, expected) = (&case["cluster"], &case["request"], &case["expect"]);
        let plan = format!("podplan plan -o json -f {cluster} -f");
        let direct = shell(&folder, &format!("{plan} {request}"));
        assert_eq!(direct.status, i32::from(expected["ok"] == false), "{request}: {direct:#?}");
        let convert = format!("podplan convert -f {cluster} -f {request}");
        if expected["ok"] == false {
            assert_eq!(direct.refusal(), expected["code"], "{request}");
            assert_eq!(shell(&folder, &convert).status, 1, "{request}");
            continue;
        }
        let converted = shell(&folder, &format!("{convert} | {plan} -"));
        assert_eq!(converted.status, 0, "{request}: {converted:#?}");
        let validated =
            shell(&folder, &format!("{convert} | podplan validate -o json --deny unknown-field -f -"));
        assert_eq!(validated.status, 0, "{request}: {validated:#?}");
        for list in ["create", "delete"] {
            let pods =
                items(&expected["components"]).iter().filter_map(|component| component[list].as_array());
            let names: Vec<_> = pods.flatten().map(|pod| pod["name"].as_str().unwrap()).collect();
            assert_eq!(direct.pods(list), names, "{request}");
            assert_eq!(converted.pods(list), names, "{request}");
        }
    }
}
