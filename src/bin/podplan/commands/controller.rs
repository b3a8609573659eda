//! `podplan controller`: carries HorizontalScaling requests out on Kubernetes.

use std::net::SocketAddr;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::anyhow;
use clap::value_parser;
use podplan::Release;
use podplan::reconcile::{Mode, Settings};

use crate::controller::{self, ControllerSetup, Ending, Lease, RateLimit, SentEvents};
use crate::kubernetes::{self, Connection, Logs, duration};

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    /// How to share the cluster with KubeBlocks' operations controller
    #[arg(long, value_enum, default_value = "observe")]
    mode: ModeName,
    /// The release of KubeBlocks, such as 1.0.2 or main [default: the installed one]
    #[arg(long, value_name = "RELEASE")]
    release: Option<Release>,
    /// Start beside a release on which the mode was not shown to work
    #[arg(long)]
    allow_untested_release: bool,
    /// Refuse requests with this hazard, or with any for `warnings`; phantom-instance and
    /// overlaps-running-request are refused already
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    deny: Vec<String>,
    /// Let this hazard pass
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    allow: Vec<String>,
    /// Namespaces, besides a Cluster's own, whose Backups anyone who can make a request may restore
    #[arg(long, value_name = "NAMES", value_delimiter = ',', value_parser = kubernetes::namespace)]
    backup_namespaces: Vec<String>,
    /// The storage class of restored claims that name none; KubeBlocks' DEFAULT_STORAGE_CLASS
    #[arg(long, value_name = "NAME")]
    default_storage_class: Option<String>,
    /// How long a new pod must have been failing before it fails the request [default: 2m]
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    failure_grace: Option<Duration>,
    /// How long a request that has queued waits for the Cluster to stop updating [default: 30s]
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    updating_grace: Option<Duration>,
    /// The ValidatingAdmissionPolicy that fenced mode requires
    #[arg(long, value_name = "NAME", default_value = "podplan-fence")]
    fence_policy: String,
    /// Which Kubernetes events to record; all of them are logged
    #[arg(long, value_enum, default_value = "all")]
    events: SentEvents,
    /// Where to serve /healthz, /readyz and /metrics
    #[arg(long, value_name = "IP:PORT", default_value = "127.0.0.1:8080")]
    listen: SocketAddr,
    /// How many Clusters to work on at once
    #[arg(long, value_name = "N", default_value_t = 16, value_parser = value_parser!(u32).range(1..=1024))]
    concurrency: u32,
    #[command(flatten)]
    connection: Connection,
    /// Calls a second to the API server, for each kind
    #[arg(long, value_name = "N", default_value_t = 128, value_parser = value_parser!(u32).range(1..))]
    #[arg(help_heading = "Kubernetes")]
    kube_api_qps: u32,
    /// Calls that may go at once before that rate applies
    #[arg(long, value_name = "N", default_value_t = 256, value_parser = value_parser!(u32).range(1..))]
    #[arg(help_heading = "Kubernetes")]
    kube_api_burst: u32,
    #[command(flatten)]
    election: Election,
    #[command(flatten)]
    logs: Logs,
}

const AFTER_HELP: &str = "Without --namespace, the controller works in every namespace.

Exit status: 0 after SIGTERM or SIGINT, 1 on losing the lease, 2 if it cannot start.";

#[derive(clap::Args)]
#[command(next_help_heading = "Leader election")]
struct Election {
    /// Act only while holding a Lease, so that several replicas can run
    #[arg(long)]
    leader_elect: bool,
    /// The Lease's name; controllers for different namespaces need different ones
    #[arg(long, value_name = "NAME", default_value = "podplan", requires = "leader_elect")]
    leader_elect_id: String,
    /// The Lease's namespace [default: the pod's or the context's]
    #[arg(long, value_name = "NAME", value_parser = kubernetes::namespace, requires = "leader_elect")]
    leader_elect_namespace: Option<String>,
    /// How long a silent leader keeps the Lease; it stops itself after two thirds of that
    #[arg(long, value_name = "DURATION", default_value = "15s", value_parser = lease_duration, requires = "leader_elect")]
    leader_elect_lease_duration: Duration,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ModeName {
    /// Write nothing; log each plan and whether the outcome matched it
    Observe,
    /// Run scaling requests, with KubeBlocks' operations controller switched off
    Exclusive,
    /// Run scaling requests while an admission policy keeps KubeBlocks from them
    Fenced,
}

fn lease_duration(text: &str) -> Result<Duration, String> {
    let range = Duration::from_secs(1)..=Duration::from_secs(3600);
    Some(duration(text)?)
        .filter(|length| range.contains(length))
        .ok_or_else(|| "expected 1s to 1h".to_owned())
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let mut settings = Settings::new(match args.mode {
        ModeName::Observe => Mode::Observe,
        ModeName::Exclusive => Mode::Exclusive,
        ModeName::Fenced => Mode::Fenced,
    });
    settings.release = args.release;
    settings.deny = args.deny;
    settings.allow = args.allow;
    settings.backup_namespaces = args.backup_namespaces;
    settings.default_storage_class = args.default_storage_class;
    settings.failure_grace = args.failure_grace.unwrap_or(settings.failure_grace);
    settings.updating_grace = args.updating_grace.unwrap_or(settings.updating_grace);
    settings.policy().map_err(|problem| anyhow!("{}. {}", problem.message, problem.help))?;

    let options = ControllerSetup {
        connection: args.connection,
        settings,
        allow_untested_release: args.allow_untested_release,
        fence_policy: args.fence_policy,
        lease: args.election.leader_elect.then_some(Lease {
            namespace: args.election.leader_elect_namespace,
            name: args.election.leader_elect_id,
            duration: args.election.leader_elect_lease_duration,
        }),
        listen: args.listen,
        workers: args.concurrency,
        events: args.events,
        rate_limit: RateLimit { per_second: args.kube_api_qps, burst: args.kube_api_burst },
    };
    args.logs.start();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    Ok(match runtime.block_on(controller::run(options))? {
        Ending::Signalled => ExitCode::SUCCESS,
        Ending::LostLease => ExitCode::FAILURE,
    })
}
