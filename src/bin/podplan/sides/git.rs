//! Copies of a commit and of the working tree. Nothing here writes to the repository.

use std::fs;
use std::path::{Component, Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, ensure};
use podplan::diagnostic::wording::quoted;

const SUBMODULE: &str = "160000";

pub struct Repository {
    root: PathBuf,
    /// The current folder, from the root.
    pub here: PathBuf,
}

impl Repository {
    pub fn around_here() -> anyhow::Result<Self> {
        let outside = Self { root: ".".into(), here: PathBuf::new() };
        let ask = |what| anyhow::Ok(PathBuf::from(outside.git(&["rev-parse", what])?.trim_end_matches('\n')));
        Ok(Self { root: ask("--show-toplevel")?, here: ask("--show-prefix")? })
    }

    pub fn commit(&self, name: &str) -> anyhow::Result<String> {
        let found = self.git(&[
            "rev-parse",
            "--verify",
            "--quiet",
            "--end-of-options",
            &format!("{name}^{{commit}}"),
        ]);
        Ok(found
            .ok()
            .with_context(|| format!("the repository has no commit {}", quoted(name)))?
            .trim()
            .to_owned())
    }

    /// Whether that commit has others behind it that `HEAD` lacks. A shallow clone may not show it.
    pub fn has_moved_on(&self, commit: &str) -> bool {
        self.git(&["merge-base", commit, "HEAD"]).is_ok_and(|shared| shared.trim() != commit)
    }

    /// A path as given, from the root. It need not exist any more.
    pub fn locate(&self, path: &Path) -> anyhow::Result<PathBuf> {
        let mut whole = PathBuf::new();
        for part in self.root.join(&self.here).join(path).components() {
            match part {
                Component::ParentDir => _ = whole.pop(),
                part => whole.push(part),
            }
        }
        let inside = whole.strip_prefix(&self.root).ok();
        Ok(inside
            .with_context(|| format!("{} is outside the repository", quoted(&path.to_string_lossy())))?
            .to_owned())
    }

    /// Writes a commit's files through an index of its own. `git archive` would drop those marked `export-ignore`.
    pub fn export(&self, commit: &str, target: &Path) -> anyhow::Result<()> {
        let scratch = tempfile::tempdir()?;
        let with_index = |arguments: &[&str]| {
            let mut command =
                self.command(&["-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false"]);
            command.args(arguments).env("GIT_INDEX_FILE", scratch.path().join("index"));
            output(command)
        };
        with_index(&["read-tree", commit])?;
        with_index(&["checkout-index", "--all", &prefix(target)])?;
        for entry in with_index(&["ls-files", "--stage", "-z"])?.split('\0') {
            if let Some(([SUBMODULE, commit, _], path)) =
                fields(entry).as_ref().map(|(fields, path)| (&fields[..], *path))
                && let Some(submodule) = self.submodule(path)
            {
                submodule
                    .export(commit, &target.join(path))
                    .with_context(|| format!("in submodule {}", quoted(path)))?;
            }
        }
        Ok(())
    }

    /// Copies all that Git tracks or would add, so that a renderer can write what it likes.
    pub fn copy_working_tree(&self, target: &Path) -> anyhow::Result<()> {
        for entry in
            self.git(&["ls-files", "-t", "-z", "--cached", "--others", "--exclude-standard"])?.split('\0')
        {
            let Some((tag, path)) = entry.split_once(' ') else { continue };
            let (source, copy) = (self.root.join(path), target.join(path));
            let Ok(found) = source.symlink_metadata() else {
                // A sparse checkout leaves files out that are not deleted.
                if tag == "S" {
                    self.git(&[
                        "checkout-index",
                        "--ignore-skip-worktree-bits",
                        &prefix(target),
                        "--",
                        path,
                    ])?;
                }
                continue;
            };
            copy.parent().map_or(Ok(()), fs::create_dir_all)?;
            if let Some(submodule) = self.submodule(path) {
                submodule.copy_working_tree(&copy)?;
            } else if !found.is_dir() && copy.symlink_metadata().is_err() {
                copy_file(&source, &copy).with_context(|| format!("cannot copy {}", quoted(path)))?;
            }
        }
        Ok(())
    }

    fn submodule(&self, path: &str) -> Option<Self> {
        let root = self.root.join(path);
        (!root.is_symlink() && root.join(".git").exists()).then(|| Self { root, here: PathBuf::new() })
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new("git");
        command.args(arguments).current_dir(&self.root).stdin(Stdio::null());
        command
    }

    fn git(&self, arguments: &[&str]) -> anyhow::Result<String> {
        output(self.command(arguments))
    }
}

fn output(mut command: Command) -> anyhow::Result<String> {
    let output = command.output().context("cannot start git")?;
    ensure!(output.status.success(), "git says: {}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

fn prefix(target: &Path) -> String {
    format!("--prefix={}/", target.display())
}

/// The mode, object and stage of an entry of the index, and its path.
fn fields(entry: &str) -> Option<(Vec<&str>, &str)> {
    entry.split_once('\t').map(|(fields, path)| (fields.split(' ').collect(), path))
}

/// A link stays a link, as it does in an export.
fn copy_file(source: &Path, copy: &Path) -> std::io::Result<()> {
    #[cfg(unix)]
    if source.is_symlink() {
        return std::os::unix::fs::symlink(source.read_link()?, copy);
    }
    fs::copy(source, copy).map(drop)
}
