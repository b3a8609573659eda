//! Where the two sides of a diff come from: paths, a Git commit, or a command that renders them.

mod git;
mod renderer;

use std::path::{Path, PathBuf};

use podplan::diagnostic::wording::{listed, quoted};
use podplan::{Code, Diagnostic, Input};

use self::git::Repository;
use crate::files::FileReader;

/// A folder with one of these holds sources, of which only a renderer knows what they come to.
const SOURCES: [&str; 4] = ["Chart.yaml", "kustomization.yaml", "kustomization.yml", "Kustomization"];

/// A file, a folder or standard input; with `commands`, the folder to run them in.
pub fn from_path(path: &Path, commands: &[String]) -> Input {
    let mut reader = FileReader::default();
    if !commands.is_empty() {
        renderer::run_all(&mut reader, commands, path, &format!("in {}", path.display()));
        return reader.finish();
    }
    add_manifests(&mut reader, path);
    let mut input = reader.finish();
    let is_pipe =
        path == Path::new("-") || !(path.is_file() || path.is_dir() || path == Path::new("/dev/null"));
    if is_pipe && input.is_readable() && input.documents().is_empty() {
        let message = format!(
            "nothing came through {}, so the command that feeds it may have failed",
            quoted(&path.to_string_lossy())
        );
        input.add_diagnostic(Diagnostic::new(
            Code::EMPTY_INPUT,
            message,
            "For a side that is really empty, give `/dev/null`.",
        ));
    }
    input
}

/// A commit and the working tree, each read from a copy.
pub fn from_git(base: &str, paths: &[PathBuf], commands: &[String]) -> [Input; 2] {
    compare_copies(base, paths, commands).unwrap_or_else(|error| {
        let help = "Run it in a Git repository that has the commit. In CI, fetch the base branch first.";
        let mut input = Input::default();
        input.add_diagnostic(Diagnostic::new(Code::UNREADABLE_INPUT, format!("{error:#}"), help));
        [input, Input::default()]
    })
}

fn compare_copies(base: &str, paths: &[PathBuf], commands: &[String]) -> anyhow::Result<[Input; 2]> {
    let repository = Repository::around_here()?;
    let commit = repository.commit(base)?;
    let copies = [tempfile::tempdir()?, tempfile::tempdir()?];
    let roots @ [old, new] = copies.each_ref().map(tempfile::TempDir::path);
    repository.export(&commit, old)?;
    repository.copy_working_tree(new)?;

    let mut within = paths.iter().map(|path| repository.locate(path)).collect::<anyhow::Result<Vec<_>>>()?;
    for (path, given) in within.iter().zip(paths) {
        let is_there = roots.iter().any(|root| root.join(path).exists());
        anyhow::ensure!(
            is_there,
            "{} is neither in {} nor in the working tree, or Git ignores it",
            quoted(&given.to_string_lossy()),
            quoted(base)
        );
    }
    within.extend(paths.is_empty().then(|| repository.here.clone()));
    let mut sides =
        [(old, format!("{base}:"), format!("at {base}")), (new, String::new(), "in the working tree".into())]
            .map(|(root, prefix, place)| {
                let mut reader = FileReader::below(root, &prefix);
                let mut present =
                    within.iter().map(|path| root.join(path)).filter(|path| path.exists()).peekable();
                if commands.is_empty() {
                    present.for_each(|path| add_manifests(&mut reader, &path));
                } else if present.peek().is_some() {
                    renderer::run_all(&mut reader, commands, &root.join(&repository.here), &place);
                }
                reader.finish()
            });
    let notes =
        [overlooked(roots, &within).filter(|_| commands.is_empty()), ahead(&repository, base, &commit)];
    notes.into_iter().flatten().for_each(|note| sides[1].add_diagnostic(note));
    Ok(sides)
}

fn add_manifests(reader: &mut FileReader, path: &Path) {
    let mut below =
        crate::files::walk(path, true).flatten().map(walkdir::DirEntry::into_path).chain([path.to_owned()]);
    match below.find(|path| path.file_name().is_some_and(|name| SOURCES.iter().any(|source| name == *source)))
    {
        Some(source) => {
            let message = format!(
                "{} is a source for Helm or Kustomize, so this side is not rendered",
                quoted(&reader.name(&source))
            );
            let help = "Render both sides, as with `--render 'helm template NAME CHART'` or `--render 'kustomize build OVERLAY'`.";
            reader.add_diagnostic(Diagnostic::new(Code::UNRENDERED_TEMPLATE, message, help));
        }
        None if path.is_dir() => _ = reader.add_folder(path, true),
        None => reader.add_path(path, true),
    }
}

/// A shell expands `*` in the working tree, and so never names what was deleted.
fn overlooked([old, new]: [&Path; 2], paths: &[PathBuf]) -> Option<Diagnostic> {
    let folders: std::collections::BTreeSet<_> = paths.iter().filter_map(|path| path.parent()).collect();
    let neighbours =
        folders.into_iter().flat_map(|folder| crate::files::walk(&old.join(folder), false)).flatten();
    let holds_cluster = |path: &Path| {
        let mut reader = FileReader::default();
        reader.add_path(path, true);
        !reader.finish().objects().clusters().is_empty()
    };
    let gone: Vec<_> = neighbours
        .filter_map(|entry| Some(entry.path().strip_prefix(old).ok()?.to_owned()))
        .filter(|path| !new.join(path).exists() && !paths.iter().any(|given| path.starts_with(given)))
        .filter(|path| holds_cluster(&old.join(path)))
        .map(|path| path.to_string_lossy().into_owned())
        .collect();
    (!gone.is_empty()).then(|| {
        let message =
            format!("the Clusters in {} are deleted, but outside the paths that are compared", listed(&gone));
        Diagnostic::new(
            Code::UNJUDGED_CHANGE,
            message,
            "Name the folder that held them, instead of a pattern such as `*.yaml`.",
        )
    })
}

fn ahead(repository: &Repository, base: &str, commit: &str) -> Option<Diagnostic> {
    repository.has_moved_on(commit).then(|| {
        let what = format!(
            "which changes are this branch's own: {} has later commits, which read as undone",
            quoted(base)
        );
        Diagnostic::unchecked(
            what,
            "Merge it into the branch, or give the commit that `git merge-base` finds.",
        )
    })
}
