//! The formats for pipelines. `schemas.test.ts` checks JSON and SARIF against their schemas.

use serde_json::json;

use crate::run::{CLUSTER, Folder, assert_contains, request};

const TOO_MANY: &str = "scaleIn: {replicaChanges: 3}";

#[test]
fn every_format_has_the_same_exit_status() {
    let cases = [("scaleOut: {replicaChanges: 1}", 0), (TOO_MANY, 1), ("scaleIn: [", 2)];
    for (entry, status) in cases {
        for format in ["text", "json", "markdown", "sarif", "github"] {
            let outcome = Folder::scaling(entry).run(&format!("podplan plan -f . -o {format}"));
            assert_eq!(outcome.status, status, "{format}");
            assert_eq!(outcome.stdout.is_empty(), format == "text" && status == 2, "{format}");
        }
    }
}

#[test]
fn json_is_the_library_s_report() {
    let files = [("cluster.yaml", CLUSTER.to_owned()), ("request.yaml", request("scale", TOO_MANY))];
    let input = podplan::Input::from_files(files.map(|(name, text)| podplan::File::new(name, text)));
    let report = serde_json::to_value(podplan::plan(&input, &podplan::Options::default())).unwrap();
    assert_eq!(Folder::scaling(TOO_MANY).run("podplan plan -f . -o json").json(), report);
}

#[test]
fn sarif_gives_each_result_its_rule_and_place() {
    let folder =
        Folder::new().with("cluster.yaml", CLUSTER).with("my ops/ä#1.yaml", request("scale", TOO_MANY));
    let log = folder.run("podplan plan -R -f . -o sarif").json();
    let (run, result) = (&log["runs"][0], &log["runs"][0]["results"][0]);
    assert_eq!((&result["ruleId"], &result["level"]), (&json!("below-min-replicas"), &json!("error")));
    let rule = &run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize];
    assert_eq!(rule["id"], result["ruleId"]);
    assert_contains(rule["shortDescription"]["text"].as_str().unwrap(), "minimum");
    let place = json!({
        "artifactLocation": {"uri": "my%20ops/%C3%A4%231.yaml"},
        "region": {"startLine": 9, "startColumn": 53, "endLine": 9, "endColumn": 54},
    });
    assert_eq!(result["locations"][0]["physicalLocation"], place);
}

#[test]
fn a_name_cannot_start_a_workflow_command_or_end_a_property() {
    let hostile = request(r#""x\n::error::y,%0A""#, TOO_MANY);
    let text = Folder::new()
        .with("cluster.yaml", CLUSTER)
        .with("r,1:%.yaml", hostile)
        .run("podplan plan -f . -o github --allow unchecked")
        .stdout;
    let lines: Vec<_> = text.lines().collect();
    assert_eq!(lines.len(), 2, "{text}");
    let start =
        "::error file=r%2C1%3A%25.yaml,line=9,endLine=9,col=53,endColumn=54,title=below-min-replicas::";
    assert!(lines[0].starts_with(start), "{text}");
    assert_contains(lines[1], r"title=Request x\n%3A%3Aerror%3A%3Ay%2C%250A on Cluster demo::Refused");
}

#[test]
fn markup_in_a_name_stays_code_in_markdown() {
    let hostile = request(r#""`<img src=x>\n``` @all""#, "scaleOut: {replicaChanges: 1}");
    let text = Folder::scaling("").with("request.yaml", hostile).run("podplan plan -f . -o markdown").stdout;
    assert_contains(&text, "Request ```` `<img src=x>\\n``` @all ```` on Cluster `demo`\n");
}

#[test]
fn markdown_always_fits_in_a_comment() {
    let requests = (0..1000).map(|number| request(&format!("add-{number}"), "scaleOut: {replicaChanges: 1}"));
    let folder = Folder::scaling("").with("request.yaml", requests.collect::<Vec<_>>().join("---\n"));
    let text = folder.run("podplan plan -f . -o markdown").stdout;
    assert!(text.starts_with("### ✅ 1000 changes: 1000 accepted.\n") && text.len() <= 65_536);
    assert_contains(&text, "more changes do not fit in a comment");
    assert_eq!(text.matches("```").count() % 2, 0);
}

#[test]
fn a_sarif_result_without_a_place_of_its_own_still_has_a_location() {
    let folder = Folder::scaling(TOO_MANY);
    for (arguments, uri) in [
        ("plan -f cluster.yaml", "cluster.yaml"),
        ("plan -f cluster.yaml -f missing.yaml", "cluster.yaml"),
        ("plan -f request.yaml --deny nonsense", "request.yaml"),
        ("validate -f missing.yaml", "%3Cinput%3E"),
    ] {
        let log = folder.run(&format!("podplan {arguments} -o sarif")).json();
        let place = &log["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
        assert_eq!(place["artifactLocation"]["uri"], uri, "{arguments}");
        assert_eq!(place["region"]["startLine"], 1, "{arguments}");
    }
}

#[test]
fn no_output_lets_a_name_command_a_runner_or_a_terminal() {
    let name = r#""::error::x\n::error::y\u2028\u009b2J\e[2J##[error]""#;
    let cluster = CLUSTER.replace("demo", name) + "status: {phase: Running}\n";
    let request = request(name, "scaleOut: {replicaChanges: 1}").replace("demo", name);
    let folder = Folder::new().with("cluster.yaml", cluster).with("request.yaml", request);
    let formats = ["plan", "plan -o json", "plan -o markdown", "status", "status -o json"];
    for command in
        formats.into_iter().chain(["validate", "convert", "simulate", "suggest --replicas 5 --as patch"])
    {
        let outcome = folder.run(&format!("podplan {command} -f ."));
        let text = outcome.stdout + &outcome.stderr;
        assert_contains(&text, "::error::x");
        assert!(!text.lines().any(|line| line.trim_start().starts_with("::")), "{command}: {text}");
        assert!(!text.contains(['\u{2028}', '\u{9b}', '\x1b']) && !text.contains("##["), "{command}: {text}");
    }
    let report = folder.run("podplan plan -o json -f .").json();
    assert_eq!(report["plans"][0]["request"], "::error::x\n::error::y\u{2028}\u{9b}2J\x1b[2J##[error]");
}
