//! The text of a plan, and the streams that it goes to.

use crate::run::{CLUSTER, Folder, assert_contains, request, shell};
use crate::support::repository;

/// The source line that an error is shown on, cut to what its carets underline.
fn underlined(text: &str) -> String {
    let lines: Vec<_> = text.lines().collect();
    let carets = lines.iter().position(|line| line.trim_end().ends_with('^')).unwrap();
    let pairs = lines[carets - 1].chars().zip(lines[carets].chars());
    pairs.filter(|(_, mark)| *mark == '^').map(|(character, _)| character).collect()
}

#[test]
fn a_harmless_plan_is_quiet() {
    let outcome = shell(&repository("examples/manifests/scale-out"), "podplan plan -f .");
    let expected = "\
Request add-two on Cluster prod/shop
  present state  1-state.yaml:2
  change         2-change.yaml:2
  release        KubeBlocks 1.0.2, assumed

  component mysql: replicas 3 → 5
    + shop-mysql-3            lowest free ordinal
    + shop-mysql-4            lowest free ordinal
    + disk data-shop-mysql-3  20Gi, new
    + disk data-shop-mysql-4  20Gi, new

Accepted: 2 pods and 2 disks to create; cpu +2, memory +4Gi, storage +40Gi.
";
    assert_eq!((outcome.status, outcome.stdout.as_str(), outcome.stderr.as_str()), (0, expected, ""));
}

#[test]
fn long_runs_are_folded_unless_all_are_asked_for() {
    let folder = Folder::scaling("scaleOut: {replicaChanges: 16000}");
    let folded = folder.run("podplan plan -f .").stdout;
    assert_contains(&folded, "+ demo-db-3 … demo-db-16002  16000 pods, lowest free ordinal\n");
    assert!(folded.lines().count() < 12, "{folded}");
    assert_eq!(folder.run("podplan plan -f . --all").stdout.matches("    + demo-db-").count(), 16_000);
}

#[test]
fn kept_disks_and_the_pods_of_new_shards_are_counted() {
    let disks = "volumeClaimTemplates: [{name: data, spec: {resources: {requests: {storage: 1Gi}}}}]";
    let retaining = format!(
        "{CLUSTER}      {disks}\n      persistentVolumeClaimRetentionPolicy: {{whenScaled: Retain}}\n"
    );
    let text = Folder::scaling("scaleIn: {replicaChanges: 1}")
        .with("cluster.yaml", retaining)
        .run("podplan plan -f .")
        .stdout;
    assert_contains(&text, "= disk data-demo-db-2  1Gi, kept\n");
    assert_contains(&text, "Accepted: 1 pod to delete, 1 disk to keep.\n");

    let (head, _) = CLUSTER.split_once("  componentSpecs").unwrap();
    let sharded = format!(
        "{head}  shardings: [{{name: db, shards: 2, template: {{name: db, replicas: 3, {disks}}}}}]\n"
    );
    let text = Folder::scaling("shards: 4").with("cluster.yaml", sharded).run("podplan plan -f .").stdout;
    assert_contains(&text, "sharding db: shards 2 → 4");
    assert_contains(&text, "Accepted: 2 shards, 6 pods and 6 disks to create; storage +6Gi.\n");
}

#[test]
fn an_error_is_underlined_whatever_stands_before_it() {
    let padding = "é".repeat(100_000);
    for before in [String::new(), "a: \"é𝒳é\",\t".to_owned(), format!("a: {padding}, ")] {
        let entry = format!("{before}scaleOut: {{replicaChanges: many}}, b: {padding}");
        for newline in ["\n", "\r\n"] {
            let text = request("scale", &entry).replace('\n', newline);
            let outcome =
                Folder::scaling("").with("request.yaml", text).run("podplan plan -f . --allow unknown-field");
            assert_eq!(underlined(&outcome.stdout), "many", "{}", outcome.stdout);
            assert!(outcome.stdout.lines().all(|line| line.chars().count() < 200), "{}", outcome.stdout);
        }
    }
}

#[test]
fn control_characters_in_names_and_paths_stay_text() {
    let name = r#""a\e[2J\r\n\u009b\u202eb""#;
    let folder = Folder::new()
        .with("\x1b[31m\n.yaml", CLUSTER.replace("name: db", &format!("name: {name}")))
        .with(
            "request.yaml",
            request(name, "scaleOut: {replicaChanges: 1}").replace("Name: db", &format!("Name: {name}")),
        )
        .with("broken.txt", "a: \"\x1b[2J\u{202e}\" ]");
    for line in [
        "podplan plan -f .",
        "podplan plan -f . -o markdown",
        "podplan plan -f . -o github",
        "podplan plan -f broken.txt",
    ] {
        let text = folder.run(&format!("CLICOLOR_FORCE=1 {line} 2>&1")).stdout;
        assert_contains(&text, r"\u{1b}[2J");
        assert!(!text.contains("\x1b[2J") && !text.contains(['\r', '\u{9b}', '\u{202e}']), "{text:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn colour_and_wrapping_are_only_for_a_terminal() {
    let folder = Folder::scaling("scaleIn: {replicaChanges: 2, onlineInstancesToOffline: [demo-db-1]}");
    let on_terminal = |setting: &str| {
        folder
            .run(&format!(
                "TERM=xterm script -qec 'stty cols 50 rows 24; {setting} podplan plan -f .' /dev/null"
            ))
            .stdout
    };
    assert_contains(&on_terminal(""), "\x1b[31m- demo-db-1");
    for text in [on_terminal("NO_COLOR=1"), on_terminal("TERM=dumb")] {
        assert_contains(&text, "- demo-db-1");
        assert!(!text.contains('\x1b'), "{text:?}");
        assert!(text.lines().all(|line| line.trim_end().chars().count() <= 50), "{text}");
    }
    let piped = folder.run("TERM=xterm podplan plan -f .").stdout;
    assert!(!piped.contains('\x1b') && piped.lines().any(|line| line.len() > 50), "{piped:?}");
}

#[test]
fn a_closed_pipe_is_no_crash_and_keeps_the_verdict() {
    let folder = Folder::scaling("scaleOut: {replicaChanges: 16000}")
        .with("wrong.yaml", request("wrong", "scaleIn: {replicaChanges: 99999}"));
    for (arguments, status) in [
        ("plan -f cluster.yaml -f request.yaml --all", 0),
        ("plan -f . --all", 1),
        ("plan -f . -o json", 1),
        ("explain -o markdown", 0),
        ("completions bash", 0),
    ] {
        let outcome = folder.run(&format!("(podplan {arguments}; echo $? >&2) | true"));
        assert_eq!(outcome.stderr, format!("{status}\n"), "{arguments}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let outcome =
        Folder::scaling("scaleOut: {replicaChanges: 1}").run("podplan plan -f . -o json > /dev/full");
    assert_eq!(outcome.status, 2);
    assert_contains(&outcome.stderr, "cannot write");
}

#[test]
fn completions_know_commands_flags_and_codes() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert_contains(&Folder::new().run(&format!("podplan completions {shell}")).stdout, "keep-leader");
    }
    let script = "source <(podplan completions bash); COMP_WORDS=(podplan plan --deny deletes-l); COMP_CWORD=3; \
                  _podplan podplan deletes-l --deny; echo \"${COMPREPLY[@]}\"";
    assert_eq!(Folder::new().with("try.sh", script).run("bash try.sh").stdout, "deletes-leader\n");
}
