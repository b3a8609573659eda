//! `podplan webhook`

use std::net::SocketAddr;
use std::process::ExitCode;

use anyhow::anyhow;
use podplan::admission::{Enforce, Settings};
use podplan::diagnostic::Policy;

use crate::kubernetes::{Connection, Logs};
use crate::output::PolicyArgs;
use crate::webhook::{self, CertificateFiles};

/// The allocator keeps freed memory for each thread, so their number must not grow with the node's cores.
const SERVING_THREADS: usize = 2;

#[derive(clap::Args)]
pub struct Args {
    /// The address for /validate, /healthz, /readyz and /metrics, all over HTTPS
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:9443")]
    listen: SocketAddr,
    #[command(flatten)]
    certificate: CertificateFiles,
    #[command(flatten)]
    policy: PolicyArgs,
    /// Which changes may be denied
    #[arg(long, value_name = "CHANGES", value_enum, default_value_t)]
    enforce: Enforce,
    /// A user whose writes always pass; may be repeated, and replaces the default
    #[arg(long, value_name = "USER", default_value = "system:serviceaccount:kb-system:kubeblocks")]
    operator: Vec<String>,
    #[command(flatten)]
    connection: Connection,
    #[command(flatten)]
    logs: Logs,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let mut settings = Settings::default();
    settings.policy = Policy::new(&args.policy.deny, &args.policy.allow)
        .map_err(|error| anyhow!("{}. {}", error.message, error.help))?;
    settings.release = args.policy.release;
    settings.features = args.policy.features;
    settings.voters = args.policy.voters;
    settings.enforce = args.enforce;
    settings.operators = args.operator;
    args.logs.start();
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(SERVING_THREADS)
        .max_blocking_threads(webhook::TURNS)
        .enable_all()
        .build()?;
    runtime.block_on(webhook::serve(args.listen, args.certificate, args.connection, settings))?;
    Ok(ExitCode::SUCCESS)
}
