//! One module for each command: its arguments, and `run`.

pub mod apply;
pub mod audit;
pub mod cancel;
pub mod completions;
pub mod controller;
pub mod convert;
pub mod diff;
pub mod explain;
pub mod plan;
pub mod schema;
pub mod simulate;
pub mod snapshot;
pub mod status;
pub mod suggest;
pub mod validate;
pub mod webhook;

use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Say which pods and disks a request or a Cluster edit creates and deletes
    Plan(plan::Args),
    /// Plan what differs between two whole sets of manifests, or since a Git commit
    Diff(diff::Args),
    /// Show how each component stands, the worst first
    Audit(audit::Args),
    /// Write the smallest request, or Cluster patch, that reaches a goal
    Suggest(suggest::Args),
    /// Check Clusters and requests against KubeBlocks' rules
    Validate(validate::Args),
    /// Rewrite a request of an older dialect in today's form
    Convert(convert::Args),
    /// Play a request through the reconciler against an in-memory cluster
    Simulate(simulate::Args),
    /// Show the phase of Clusters and the progress of requests
    Status(status::Args),
    /// Print what bears on a live Cluster, free of secrets
    Snapshot(snapshot::Args),
    /// Show a request's plan, ask, create it and follow it
    Apply(apply::Args),
    /// Show the rollback of a running request, ask and cancel it
    Cancel(cancel::Args),
    /// Carry requests out on Kubernetes
    Controller(controller::Args),
    /// Serve admission reviews for requests and Cluster edits
    Webhook(webhook::Args),
    /// Describe a diagnostic code
    Explain(explain::Args),
    /// Print the JSON Schema of the report
    Schema(schema::Args),
    /// Print a completion script for a shell
    Completions(completions::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Command::Plan(args) => plan::run(args),
            Command::Diff(args) => diff::run(args),
            Command::Audit(args) => audit::run(args),
            Command::Suggest(args) => suggest::run(args),
            Command::Validate(args) => validate::run(args),
            Command::Convert(args) => convert::run(args),
            Command::Simulate(args) => simulate::run(args),
            Command::Status(args) => status::run(args),
            Command::Snapshot(args) => snapshot::run(args),
            Command::Apply(args) => apply::run(args),
            Command::Cancel(args) => cancel::run(args),
            Command::Controller(args) => controller::run(args),
            Command::Webhook(args) => webhook::run(args),
            Command::Explain(args) => explain::run(args),
            Command::Schema(args) => schema::run(args),
            Command::Completions(args) => completions::run(args),
        }
    }
}
