//! Commands against a live cluster: reading its state, asking, and following a request.

pub mod approval;
pub mod cancellation;
mod comparison;
pub mod creation;
mod extras;
mod follow;
mod interrupt;
pub mod objects;
mod reader;
mod served;
mod session;
pub mod steps;
mod turn;

use std::process::ExitCode;

use podplan::api::{Kind, Phase, cluster_of, name_of};
use podplan::diagnostic::wording::quoted;
use podplan::render::printable;
use podplan::{Code, Diagnostic, Input, Options, Release, Report};
use serde_json::Value;

pub use self::extras::Extras;
pub use self::follow::{RESUME, arguments, command, follow, ways_on};
pub use self::interrupt::{Interrupt, Interrupted, briefly};
pub use self::served::Served;
pub use self::session::Session;
pub use self::turn::Turn;
use crate::kubernetes::Connection;

/// The flags of a command that can read its present state from a cluster.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct LiveArgs {
    /// Read the present state from the cluster; without this, nothing touches the network
    #[arg(long = "live", id = "live", help_heading = "Kubernetes")]
    pub enabled: bool,
    #[command(flatten)]
    pub connection: Connection,
}

/// `-A`, for a command that reports on many Clusters.
#[derive(clap::Args)]
pub struct ScopeArgs {
    /// Read the Clusters of every namespace
    #[arg(short = 'A', long, requires = "live", conflicts_with_all = ["namespace", "paths"], help_heading = "Kubernetes")]
    all_namespaces: bool,
}

impl ScopeArgs {
    pub fn widen(&self, live: &mut LiveArgs) {
        live.connection.is_everywhere = self.all_namespaces;
    }
}

/// An input with the live objects in it.
#[derive(Default)]
pub struct Live {
    pub input: Input,
    /// The kinds for which absent means absent.
    pub complete: Vec<Kind>,
    /// The releases of KubeBlocks that were found, oldest first.
    pub installed: Vec<Release>,
    /// The settings that the operator has on.
    pub features: Vec<podplan::plan::Feature>,
    /// Whether requests may not be listed.
    pub is_queue_hidden: bool,
    /// Stored requests that bear on no plan, such as finished ones, but whose names are taken.
    pub other_requests: Vec<Value>,
}

impl Live {
    /// Tells the planner what was found, and what could not be read.
    pub fn inform(&self, options: &mut Options) {
        options.complete.extend(&self.complete);
        options.installed.clone_from(&self.installed);
        options.features.extend(&self.features);
        options.is_queue_hidden = self.is_queue_hidden;
    }

    /// The same, on a copy.
    pub fn informed(&self, options: &Options) -> Options {
        let mut options = options.clone();
        self.inform(&mut options);
        options
    }

    /// The plans of the input's changes.
    pub fn plan(&self, options: &Options) -> Report {
        podplan::plan(&self.input, &self.informed(options))
    }

    pub fn objects(&self, kind: Kind) -> impl Iterator<Item = &Value> {
        let objects = self.input.documents().iter().map(|document| &document.value);
        objects.filter(move |object| Kind::of(object) == Some(kind))
    }

    /// Adds those that the input does not have yet.
    fn add_diagnostics(&mut self, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        for new in diagnostics {
            let mut known = self.input.diagnostics().iter();
            if known.all(|known| (&known.message, &known.source) != (&new.message, &new.source)) {
                self.input.add_diagnostic(new);
            }
        }
    }

    /// For a command that takes one release: the one that runs the first Cluster, or else the newest.
    pub fn release(&self) -> Option<Release> {
        match self.input.objects().clusters().first() {
            Some(cluster) => Release::running(cluster, &self.installed),
            None => self.installed.last().copied(),
        }
    }
}

impl LiveArgs {
    /// With `--live`, adds the present state of `clusters` and of every Cluster that the input names.
    /// Without it, only gives `--namespace` to the objects that name none.
    pub fn extend(&self, mut input: Input, clusters: &[String], extras: Extras) -> Live {
        self.warn_of_idle_flags();
        if let Some(namespace) = self.namespace().filter(|_| !self.enabled) {
            input.set_default_namespace(namespace);
        }
        if !self.enabled || !input.is_readable() {
            return Live { input, ..Live::default() };
        }
        self.read(input, async |session, input| session.read_for_changes(input, clusters, extras).await)
    }

    /// With `--live`, adds the Clusters and requests with these names, as they are stored. Without
    /// names it adds those that the input names, and failing that the whole namespace.
    pub fn extend_named(&self, input: Input, names: &[String]) -> Live {
        if !self.enabled || !input.is_readable() || (names.is_empty() && !input.documents().is_empty()) {
            return self.extend(input, &[], Extras::None);
        }
        self.read(input, async |session, input| session.read_named(input, names).await)
    }

    /// A failure becomes a diagnostic of the input, so that every format reports it.
    fn read(&self, mut input: Input, read: impl AsyncFn(&Session, &Input) -> anyhow::Result<Live>) -> Live {
        run(async { read(&Session::open(&self.connection).await?, &input).await }).unwrap_or_else(|error| {
            input.add_diagnostic(unreadable(&error));
            Live { input, ..Live::default() }
        })
    }

    /// An answer from files alone must not pass for one about the cluster that a flag names.
    fn warn_of_idle_flags(&self) {
        if let Some((flag, _)) = self.connection.flags().next().filter(|_| !self.enabled) {
            crate::output::eprint(&format!("warning: without --live, --{flag} has no effect\n"));
        }
    }

    /// Says that `--namespace` moves and hides nothing. With `--live`, such input is refused instead.
    pub fn warn_of_other_namespaces(&self, input: &Input) {
        let Some(namespace) = self.namespace().filter(|_| !self.enabled) else { return };
        let requests = input.objects().requests().iter().map(|request| &request.meta);
        let mut all = requests.chain(input.objects().clusters().iter().map(|cluster| &cluster.meta));
        let elsewhere = all
            .find_map(|meta| Some((&meta.name, meta.namespace.as_deref().filter(|own| *own != namespace)?)));
        if let Some((name, own)) = elsewhere {
            crate::output::eprint(&format!(
                "warning: --namespace applies only to objects that name none; {} stays in {}\n",
                printable(&quoted(name)),
                printable(&quoted(own))
            ));
        }
    }

    /// The value of `--namespace`.
    pub fn namespace(&self) -> Option<&str> {
        self.connection.namespace.as_deref()
    }
}

fn unreadable(error: &anyhow::Error) -> Diagnostic {
    let help = "Check the context, the namespace and your access, for example with `kubectl get clusters`.";
    Diagnostic::new(Code::UNREADABLE_CLUSTER, format!("{error:#}"), help)
}

/// Follows the named requests, and the unfinished ones of the named Clusters, to their ends.
/// Without names, every unfinished request in the namespace.
pub fn watch(live: &LiveArgs, names: &[String]) -> anyhow::Result<ExitCode> {
    run(async {
        let session = Session::open(&live.connection).await?;
        let (kind, namespace) = (session.served.requests(), session.namespace());
        let stored = objects::list(&session.client, kind, namespace, None).await;
        let stored = stored.map_err(|error| kind.explain("list", &error))?;
        let is_named = |name: &str| names.iter().any(|named| named == name);
        for name in names.iter().filter(|name| stored.iter().all(|request| name_of(request) != *name)) {
            let clusters = session.served.clusters();
            let cluster = objects::get(&session.client, clusters, namespace, name).await;
            if cluster.map_err(|error| clusters.explain("get", &error))?.is_none() {
                return Err(session.absent("Cluster or request", name, stored.iter()));
            }
        }
        let is_wanted = |request: &Value| {
            is_named(name_of(request))
                || (!objects::has_ended(request) && (names.is_empty() || is_named(cluster_of(request))))
        };
        let mut requests: Vec<_> = stored.into_iter().filter(is_wanted).collect();
        objects::sort_by_arrival(&mut requests);
        follow(&session, &live.connection, &requests, Phase::Succeed, &mut Interrupt::catch()?).await
    })
}

/// Runs a command's calls to their end. What they log, such as that one is slow, goes to standard error.
pub fn run<T>(calls: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<T> {
    let notices = tracing_subscriber::fmt().with_env_filter("podplan=warn").with_writer(std::io::stderr);
    let notices = notices.without_time().with_level(false).with_target(false).with_ansi(false).finish();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let result = tracing::subscriber::with_default(notices, || runtime.block_on(calls));
    // After Ctrl-C, a thread may still wait for an answer to the prompt.
    runtime.shutdown_background();
    result
}

/// Runs a command that writes, and so has to account for Ctrl-C.
pub fn run_writing(
    command: impl AsyncFnOnce(&mut Interrupt) -> anyhow::Result<ExitCode>,
) -> anyhow::Result<ExitCode> {
    run(async { command(&mut Interrupt::catch()?).await }).or_else(|error| {
        let interrupted: Interrupted = error.downcast()?;
        crate::output::eprint(&format!("\n{interrupted}\n"));
        Ok(interrupted.into())
    })
}
