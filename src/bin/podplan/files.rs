//! Where a command's objects come from: files, folders, standard input and, on request, a live cluster.

mod texts;

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use podplan::diagnostic::wording::{did_you_mean, quoted};
use podplan::{Code, Diagnostic, Input};
use walkdir::{DirEntry, WalkDir};

use self::texts::Texts;
use crate::live::{Extras, Live, LiveArgs};

const STANDARD_INPUT: &str = "<stdin>";
const EXTENSIONS: [&str; 3] = ["yaml", "yml", "json"];

/// Files, with `--live` beside them.
#[derive(clap::Args)]
pub struct SourceArgs {
    #[command(flatten)]
    pub files: FileArgs,
    #[command(flatten)]
    pub live: LiveArgs,
}

impl SourceArgs {
    /// Reads the files and then, with `--live`, the Clusters that they name.
    pub fn read(&self) -> Live {
        self.read_with(&[], Extras::None)
    }

    /// The same, and these Clusters and extras besides.
    pub fn read_with(&self, clusters: &[String], extras: Extras) -> Live {
        let files = self.read_files();
        self.live.warn_of_other_namespaces(&files);
        self.live.extend(files, clusters, extras)
    }

    /// Reads the files only, of which `--live` needs none.
    pub fn read_files(&self) -> Input {
        if self.live.enabled && self.files.paths.is_empty() { Input::default() } else { self.files.read() }
    }
}

/// Files alone.
#[derive(clap::Args)]
pub struct FileArgs {
    /// A YAML or JSON file, a folder of them, or - for standard input; repeat it for more
    #[arg(short = 'f', long = "filename", alias = "file", value_name = "FILE|DIR|-", num_args = 1..)]
    #[arg(value_hint = clap::ValueHint::AnyPath)]
    pub paths: Vec<PathBuf>,
    /// Read the folders inside a folder too
    #[arg(short = 'R', long)]
    recursive: bool,
}

impl FileArgs {
    /// Paths that another flag has named.
    pub fn of(paths: Vec<PathBuf>) -> Self {
        Self { paths, recursive: false }
    }

    /// Reads every path in order. What cannot be read becomes a diagnostic of the input.
    pub fn read(&self) -> Input {
        let mut reader = FileReader::default();
        if self.paths.is_empty() {
            let help =
                "Name manifests with `-f FILE`, a folder with `-f DIR`, or standard input with `-f -`.";
            reader.texts.add_diagnostic(Diagnostic::new(Code::EMPTY_INPUT, "no input was given", help));
        }
        self.paths.iter().for_each(|path| reader.add_path(path, self.recursive));
        reader.texts.parse()
    }
}

/// Gathers one input from files and streams.
pub struct FileReader {
    texts: Texts,
    /// The folder that names start from, and what stands before each.
    root: PathBuf,
    prefix: String,
}

impl Default for FileReader {
    fn default() -> Self {
        Self::below(Path::new("."), "")
    }
}

/// What is in a folder, in order. Hidden entries are editors' lock files, `.git`, and the second copy in a
/// mounted ConfigMap.
pub fn walk(folder: &Path, is_recursive: bool) -> impl Iterator<Item = walkdir::Result<DirEntry>> + use<> {
    let walk = WalkDir::new(folder).min_depth(1).max_depth(if is_recursive { usize::MAX } else { 1 });
    walk.sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))
}

impl FileReader {
    pub fn below(root: &Path, prefix: &str) -> Self {
        let (root, prefix) = (root.to_owned(), prefix.to_owned());
        Self { texts: Texts::default(), root, prefix }
    }

    pub fn finish(self) -> Input {
        self.texts.parse()
    }

    pub fn is_full(&self) -> bool {
        self.texts.is_full()
    }

    pub fn add_diagnostic(&mut self, diagnostic: Diagnostic) {
        self.texts.add_diagnostic(diagnostic);
    }

    /// A path as positions carry it: without a leading `./`, with which GitHub does not find the file.
    pub fn name(&self, path: &Path) -> String {
        let shown =
            path.strip_prefix(&self.root).ok().filter(|rest| !rest.as_os_str().is_empty()).unwrap_or(path);
        self.prefix.clone() + &shown.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }

    pub fn add_path(&mut self, path: &Path, is_recursive: bool) {
        if path == Path::new("-") {
            self.add_stream(STANDARD_INPUT, io::stdin().lock(), 0);
        } else if !path.is_dir() {
            self.add_file(path);
        } else if !self.add_folder(path, is_recursive) {
            let message =
                format!("the folder {} holds no .yaml, .yml or .json file", quoted(&self.name(path)));
            let help = "Name the folder that holds the manifests, or add `-R` to read the folders inside it.";
            self.add_diagnostic(Diagnostic::new(Code::EMPTY_INPUT, message, help));
        }
    }

    /// Returns whether it holds any manifest.
    pub fn add_folder(&mut self, folder: &Path, is_recursive: bool) -> bool {
        let mut is_empty = true;
        for entry in walk(folder, is_recursive) {
            match entry {
                Ok(entry) if !is_manifest(&entry) => continue,
                // Opening a pipe waits for a writer, and a device may never end.
                Ok(entry) if entry.path().metadata().is_ok_and(|found| !found.is_file()) => {
                    let error = io::Error::other("it is a pipe, a socket or a device");
                    let hint = "In a folder, only regular files are read; name a pipe with its own `-f`. ";
                    self.refuse(&self.name(entry.path()), &error, hint);
                }
                Ok(entry) => self.add_file(entry.path()),
                Err(error) => self.refuse(&self.name(error.path().unwrap_or(folder)), &error.into(), ""),
            }
            is_empty = false;
        }
        !is_empty
    }

    fn add_file(&mut self, path: &Path) {
        let name = self.name(path);
        match std::fs::File::open(path).and_then(|file| Ok((file.metadata()?.len(), file))) {
            Ok((size, file)) => self.add_stream(&name, file, size),
            Err(error) => self.refuse(&name, &error, &hint(path)),
        }
    }

    /// `size` is what the file system knows in advance, which for a pipe is 0.
    pub fn add_stream(&mut self, name: &str, stream: impl Read, size: u64) {
        if let Err(error) = self.texts.add(name, stream, size) {
            self.refuse(name, &error, "");
        }
    }

    fn refuse(&mut self, name: &str, error: &io::Error, hint: &str) {
        let message = format!("{} cannot be read: {error}", quoted(name));
        let help = format!("{hint}Check the path and its permissions.");
        self.texts.add_diagnostic(Diagnostic::new(Code::UNREADABLE_INPUT, message, help));
    }
}

fn is_manifest(entry: &DirEntry) -> bool {
    let extension = entry.path().extension().unwrap_or_default();
    EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)) && !entry.path().is_dir()
}

/// What was probably meant by a path that cannot be opened.
fn hint(path: &Path) -> String {
    if path.to_string_lossy().contains("://") {
        return "podplan fetches no URLs; download the file, or pipe it to `-f -`. ".to_owned();
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let others = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
    if path.symlink_metadata().is_ok() { String::new() } else { did_you_mean(&name, others) }
}
