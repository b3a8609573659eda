//! Where `podplan diff` takes its sides from.

use crate::run::{CLUSTER, Folder, Outcome, assert_contains};

const GIT: &str = "git -c user.name=test -c user.email=test@example.com -c protocol.file.allow=always";

fn with_replicas(count: u8) -> String {
    CLUSTER.replace("replicas: 3", &format!("replicas: {count}"))
}

fn committed(folder: Folder) -> Folder {
    let made = folder.run(&format!("git init -qb main && git add . && {GIT} commit -qm Start"));
    assert_eq!(made.status, 0, "{made:?}");
    folder
}

fn kinds(outcome: &Outcome) -> Vec<String> {
    outcome.json()["plans"]
        .as_array()
        .unwrap()
        .iter()
        .map(|plan| plan["kind"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn a_side_is_a_file_a_folder_or_standard_input() {
    let folder = Folder::new().with("old/deep/a.yaml", CLUSTER).with("new.yaml", with_replicas(2));
    for line in [
        "podplan diff old new.yaml",
        "podplan diff old/deep/a.yaml - <new.yaml",
        "podplan diff - new.yaml <old/deep/a.yaml",
    ] {
        assert_eq!(folder.run(&format!("{line} -o json")).pods("delete"), ["demo-db-2"], "{line}");
    }
    assert_eq!(kinds(&folder.run("mkdir none; podplan diff old none -o json")), ["delete"]);
    assert_eq!(folder.run("podplan diff old /dev/null --deny deletes-cluster").status, 1);
    for format in ["text", "markdown"] {
        let same = folder.run(&format!("podplan diff old old --deny warnings -o {format}"));
        assert_eq!((same.status, same.stdout.lines().count()), (0, 1));
        assert_contains(&same.stdout, "No Cluster is created, edited or deleted. 1 Cluster is unchanged.");
    }
}

#[test]
fn a_side_that_may_be_a_failure_is_exit_2() {
    let folder = Folder::new()
        .with("old.yaml", CLUSTER)
        .with("chart/Chart.yaml", "name: x")
        .with("overlay/kustomization.yaml", "resources: []");
    for (line, cause) in [
        ("false | podplan diff old.yaml -", "nothing came through `-`"),
        ("false | podplan diff /dev/stdin old.yaml", "nothing came through `/dev/stdin`"),
        ("podplan diff old.yaml missing", "cannot be read"),
        ("podplan diff old.yaml chart", "`chart/Chart.yaml` is a source"),
        ("podplan diff overlay old.yaml", "--render"),
        ("podplan diff - -", "only one side"),
        ("podplan diff old.yaml", "give an old and a new set"),
        ("podplan diff --base main", "not a git repository"),
    ] {
        let outcome = folder.run(line);
        assert_eq!((outcome.status, &*outcome.stdout), (2, ""), "{line}");
        assert_contains(&outcome.stderr, cause);
    }
}

#[test]
fn the_old_side_comes_from_a_commit() {
    let other = CLUSTER.replace("demo", "other").replace("name: db", "name: cache");
    let folder = Folder::new().with("prod/db a.yaml", CLUSTER).with("prod/other.yaml", other);
    let folder = committed(folder.with(".gitattributes", "* export-ignore").with(".gitignore", "build/"));
    let folder = folder.with("prod/db a.yaml", with_replicas(2)).with("build/junk.yaml", "kind: [unclosed");
    for line in [
        "podplan diff --base main",
        "podplan diff --base=HEAD prod",
        "cd prod; podplan diff --base main ../prod/",
    ] {
        let report = folder.run(&format!("{line} -o json")).json();
        let plan = &report["plans"][0];
        assert_eq!(
            (&plan["source"]["file"], &report["unchanged"]),
            (&"prod/db a.yaml".into(), &1.into()),
            "{line}"
        );
        assert!(plan["clusterSource"]["file"].as_str().unwrap().ends_with(":prod/db a.yaml"));
    }
    assert_eq!(
        kinds(&folder.run("rm prod/other.yaml; podplan diff --base main prod -o json")),
        ["delete", "edit"]
    );
    assert_contains(
        &folder.run("podplan diff --base main prod/*.yaml").stdout,
        "the Clusters in `prod/other.yaml` are deleted",
    );
    assert_eq!(kinds(&folder.run("rm -r prod; podplan diff --base main prod -o json")), ["delete", "delete"]);
    for (line, cause) in [
        ("--base nope", "no commit `nope`"),
        ("--base=--all", "no commit"),
        ("--base main pord", "`pord` is neither"),
        ("--base main ..", "outside"),
    ] {
        let outcome = folder.run(&format!("podplan diff {line}"));
        assert_eq!(outcome.status, 2);
        assert_contains(&outcome.stderr, cause);
    }
}

#[test]
fn a_base_that_has_moved_on_is_named() {
    let folder = committed(Folder::new().with("a.yaml", CLUSTER)).with("a.yaml", with_replicas(4));
    let outcome = folder.run(&format!(
        "git branch old && {GIT} commit -qam Grow && git switch -q old && podplan diff --base main"
    ));
    assert_contains(&outcome.stdout, "`main` has later commits");
}

#[test]
fn links_submodules_and_sparse_checkouts_are_whole_on_both_sides() {
    let folder =
        Folder::new().with("inner/a.yaml", CLUSTER).with("outer/real/b.txt", CLUSTER.replace("demo", "b"));
    let folder = folder.with("outer/far/c.yaml", CLUSTER.replace("demo", "c"));
    let made = folder.run(&format!(
        "set -e; cd inner; git init -qb main; git add .; {GIT} commit -qm Start; cd ../outer; git init -qb main
         {GIT} submodule -q add ../inner sub; ln -s real/b.txt b.yaml; git add .; {GIT} commit -qm Start
         git sparse-checkout set --skip-checks real sub; test ! -e far"
    ));
    assert_eq!(made.status, 0, "{made:?}");
    let outcome =
        folder.with("outer/sub/a.yaml", with_replicas(2)).run("cd outer; podplan diff --base main -o json");
    assert_eq!((outcome.pods("delete"), &outcome.json()["unchanged"]), (vec!["demo-db-2".into()], &2.into()));
}

#[test]
fn a_renderer_runs_in_copies_and_its_failure_is_no_deletion() {
    let folder =
        committed(Folder::new().with("app/template", CLUSTER.replace('3', "COUNT")).with("app/count", "3"))
            .with("app/count", "2");
    let state = "find . -type f -exec cksum {} + | sort";
    let before = folder.run(state).stdout;
    let render = r#"'touch litter; sed "s/COUNT/$(cat count)/" template; rm template'"#;
    let outcome = folder.run(&format!("cd app; podplan diff --base main --render {render} -o json"));
    assert_eq!(outcome.pods("delete"), ["demo-db-2"]);
    assert_eq!(folder.run(state).stdout, before);

    for command in [
        "grep -q 3 app/count || { echo no such value >&2; exit 7; }",
        "(grep -q 3 app/count || { echo no such value >&2; exit 7; }) | cat",
    ] {
        let failed = folder.run(&format!("podplan diff --base main --render '{command}' -o json"));
        assert_eq!(
            (failed.status, failed.codes(), kinds(&failed)),
            (2, vec!["render-failed".into()], vec![])
        );
        assert_contains(&failed.stdout, "failed in the working tree: no such value (exit status: 7)");
    }
    let added =
        folder.with("fresh/c", CLUSTER).run("podplan diff --base main fresh --render 'cat fresh/c' -o json");
    assert_eq!(kinds(&added), ["create"]);
}
