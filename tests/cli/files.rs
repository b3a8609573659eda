//! Which files are read, in which order, and what is said of those that cannot be.

use crate::run::{CLUSTER, Folder, assert_contains, request};

const ADD_ONE: &str = "scaleOut: {replicaChanges: 1}";

#[test]
fn files_folders_and_standard_input_give_the_same_plan() {
    let folder = Folder::scaling(ADD_ONE);
    for line in [
        "podplan plan -o json -f cluster.yaml -f request.yaml",
        "podplan plan -o json --filename request.yaml --filename=cluster.yaml",
        "podplan plan -o json -f *.yaml",
        "podplan plan -o json -f .",
        "podplan plan -o json -f cluster.yaml -f - < request.yaml",
        "cat cluster.yaml | podplan plan -o json -f /dev/stdin -f request.yaml",
    ] {
        assert_eq!(folder.run(line).pods("create"), ["demo-db-3"], "{line}");
    }
}

#[test]
fn a_folder_is_read_in_name_order_and_only_its_manifests() {
    let folder = Folder::new()
        .with("in/c.YML", request("third", ADD_ONE))
        .with("in/a.yaml", request("first", ADD_ONE))
        .with("in/b.json", request("second", ADD_ONE))
        .with("in/z.yaml", CLUSTER)
        .with("in/README.md", "[not yaml")
        .with("in/.#a.yaml", "[not yaml")
        .with("in/deeper.yaml/d.yaml", request("fourth", ADD_ONE));
    let requests = |line| {
        let plans = folder.run(line).json()["plans"].as_array().unwrap().clone();
        plans.iter().map(|plan| plan["request"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(requests("podplan plan -o json -f in"), ["first", "second", "third"]);
    assert_eq!(requests("podplan plan -o json -Rf in/"), ["first", "second", "third", "fourth"]);
}

#[test]
fn changes_chain_unless_each_stands_alone() {
    let folder = Folder::scaling(ADD_ONE).with("second.yaml", request("second", ADD_ONE));
    assert_eq!(folder.run("podplan plan -o json -f .").pods("create"), ["demo-db-3", "demo-db-4"]);
    assert_eq!(folder.run("podplan plan -o json -f . --each").pods("create"), ["demo-db-3", "demo-db-3"]);
    assert!(folder.run("podplan plan -f .").stdout.ends_with("\n2 changes: 2 accepted.\n"));
}

#[test]
fn the_text_says_which_file_was_taken_as_which() {
    let folder = Folder::new()
        .with("edited.yaml", CLUSTER.replace("replicas: 3", "replicas: 4"))
        .with("live.yaml", format!("{CLUSTER}status: {{phase: Running}}\n"));
    let text = folder.run("podplan plan -f .").stdout;
    assert_contains(&text, "  present state  live.yaml:1\n  change         edited.yaml:1\n");
}

#[test]
fn what_cannot_be_read_is_named_with_status_2() {
    let folder =
        Folder::scaling(ADD_ONE).with("empty/notes.txt", "").with("latin.yaml", b"a: 1\n# caf\xe9\n");
    for (arguments, code, words) in [
        ("", "empty-input", "-f FILE"),
        ("-f clutser.yaml", "unreadable-input", "Did you mean `cluster.yaml`?"),
        ("-f https://example.com/a.yaml", "unreadable-input", "fetches no URLs"),
        ("-f empty", "empty-input", "`empty` holds no .yaml"),
        ("-f -", "empty-input", "<stdin>"),
        ("-f latin.yaml", "unreadable-input", "latin.yaml:2:6"),
    ] {
        let text = folder.run(&format!("podplan plan {arguments}"));
        assert_eq!((text.status, text.stdout.as_str()), (2, ""), "{arguments}");
        assert_contains(&text.stderr, words);
        let json = folder.run(&format!("podplan plan {arguments} -o json"));
        assert_eq!((json.status, json.codes()[0].as_str()), (2, code), "{arguments}");
    }
}

#[test]
fn nothing_is_planned_while_one_file_is_unreadable() {
    let outcome = Folder::scaling(ADD_ONE).run("podplan plan -o json -f . -f missing.yaml");
    assert_eq!((outcome.status, outcome.pods("create").len()), (2, 0));
}

#[test]
fn without_live_no_kubeconfig_is_opened() {
    let folder = Folder::scaling(ADD_ONE).with("config", "[not a kubeconfig");
    for command in ["plan", "convert", "suggest --replicas 4"] {
        assert_eq!(folder.run(&format!("KUBECONFIG=config podplan {command} -f .")).status, 0, "{command}");
    }
}

#[test]
fn the_namespace_flag_places_objects_that_name_none() {
    let placed = |namespace: &str, replicas: &str| {
        CLUSTER.replace("demo\n", &format!("demo\n  namespace: {namespace}\n")).replace('3', replicas)
    };
    let folder = Folder::scaling(ADD_ONE)
        .with("cluster.yaml", placed("prod", "5"))
        .with("staging.yaml", placed("staging", "2"));
    let staged = folder.run("podplan plan -o json -n staging -f .");
    assert_eq!(staged.pods("create"), ["demo-db-2"]);
    assert_contains(&staged.stderr, "`demo` stays in `prod`");
    assert_eq!(folder.run("podplan plan -o json -n other -f .").refusal(), "cluster-not-found");
    assert_contains(
        &folder.run("podplan validate --defaults -n prod -f request.yaml").stdout,
        "namespace: prod",
    );
    assert_contains(&folder.run("podplan status -n other -f cluster.yaml").stderr, "stays in `prod`");

    let missed = folder.run("podplan suggest -n other -f . --replicas 4").stderr;
    assert_contains(&missed, "no Cluster in namespace `other`");
    assert_contains(&missed, "`prod/demo` and `staging/demo`");
    let unplaced = Folder::scaling(ADD_ONE).run("podplan plan -o json -n prod -f .");
    assert_eq!(
        (unplaced.json()["plans"][0]["namespace"].as_str(), unplaced.stderr.as_str()),
        (Some("prod"), "")
    );
}

#[test]
fn a_pipe_in_a_folder_is_named_instead_of_opened() {
    let folder = Folder::scaling(ADD_ONE);
    let line =
        "mkdir in && mkfifo in/pipe.yaml && ln -s /dev/zero in/zero.yaml && timeout 60 podplan plan -Rf .";
    let outcome = folder.run(line);
    assert_eq!(outcome.status, 2);
    assert_contains(&outcome.stderr, "`in/pipe.yaml` cannot be read: it is a pipe");
    assert_contains(&outcome.stderr, "`in/zero.yaml` cannot be read: it is a pipe");
    let named =
        folder.run("cat request.yaml > in/pipe.yaml & podplan plan -o json -f cluster.yaml -f in/pipe.yaml");
    assert_eq!(named.pods("create"), ["demo-db-3"]);
}

#[test]
fn past_the_limit_the_largest_file_is_blamed_wherever_it_stands() {
    let folder = Folder::scaling("scaleIn: {replicaChanges: 1}");
    // The export alone is just within the limit.
    let prepare = "truncate -s 268435400 export.yaml; truncate -s 4G huge.yaml;";
    for (files, blamed) in [
        ("export.yaml request.yaml", "export.yaml"),
        ("request.yaml export.yaml cluster.yaml", "export.yaml"),
        ("request.yaml export.yaml huge.yaml", "huge.yaml"),
    ] {
        let outcome = folder.run(&format!("{prepare} podplan plan -f {files}"));
        assert_eq!((outcome.status, outcome.stderr.matches("error[").count()), (2, 1), "{outcome:?}");
        assert_contains(&outcome.stderr, &format!("`{blamed}` takes the input past the limit of 256 MiB"));
    }
}
