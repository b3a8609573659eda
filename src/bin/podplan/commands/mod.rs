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
    /// Say what a request, an edit or a deletion does to pods and disks
    ///
    /// The first Cluster of a name is the present state, unless only a later one has a status or a
    /// resourceVersion. Any other of that name is an edit. A request without a status.phase is a
    /// change; one with a phase may be ahead in the queue, and `cancel: true` on it plans its rollback.
    ///
    /// Of --deny and --allow, a named code beats `warnings`, and otherwise --allow wins. An error
    /// cannot be allowed. The text is for people and may change: scripts should read `-o json`.
    /// NO_COLOR=1 turns colour off, and CLICOLOR_FORCE=1 turns it on in a pipe.
    #[command(verbatim_doc_comment)]
    Plan(plan::Args),
    /// Plan what differs between two whole sets of manifests, or since a Git commit
    ///
    /// A side is a file, a folder with all the folders in it, or - for standard input. With --base,
    /// name folders rather than patterns, since a shell's * cannot match a deleted file.
    ///
    /// --render runs with `-e` and `pipefail` in a temporary copy of each side. The copies lack what
    /// Git ignores, so put `helm dependency build >&2` into the command. Paths then only say where the
    /// sources are, and a side that has none of them is empty.
    ///
    /// podplan stops with status 2 rather than guess: for a chart or a kustomization without --render,
    /// for two different Clusters of one name on one side, and for a pipe that brings nothing.
    #[command(verbatim_doc_comment)]
    Diff(diff::Args),
    /// Show how each component stands, the worst first
    ///
    /// An audit plans one replica fewer, one more, and the deletion of each Cluster. Its columns are:
    ///
    ///   REPLICAS               the count in the spec; 4×2 is four shards of two
    ///   STATE                  `wedged` if KubeBlocks is stuck, or the scale that may hang, or the phase
    ///   NEXT SCALE-IN REMOVES  the pod that goes once the requests under way are done
    ///   QUORUM SURVIVES        how many more voters may fail; - if no voter is known
    ///   DELETION               what deleting the Cluster does to its Backups
    ///
    /// It has no clock, so a rollout that is only slow is not `wedged`. The exit status is 0 whatever
    /// is found, unless a finding is denied or a component cannot be read. This export has all it reads:
    ///
    ///   kubectl get -A -o json clusters.apps.kubeblocks.io,components.apps.kubeblocks.io,instancesets,\
    ///   opsrequests,componentdefinitions,shardingdefinitions,clusterdefinitions,componentversions,\
    ///   backups.dataprotection.kubeblocks.io,pods,pvc,storageclasses >export.json
    #[command(verbatim_doc_comment)]
    Audit(audit::Args),
    /// Write the smallest request, or Cluster patch, that reaches a goal
    ///
    /// Whatever the goal does not mention stays. A lower total takes the pods outside instance templates
    /// first, and unready pods before ready ones. With --cpu and --memory, a limit that equals the
    /// request follows it, and a higher limit stays while it leaves room.
    ///
    /// A patch holds the lists of components whole, so make it from a fresh copy of the Cluster.
    #[command(verbatim_doc_comment)]
    Suggest(suggest::Args),
    /// Check Clusters and requests against KubeBlocks' rules
    ///
    /// Every field but `status` is checked as the API server would, and then by the operator's own
    /// rules. A later object of the same name is an update of the earlier one. An unknown field is a
    /// warning. Without --release, an object is refused only if no release of its API would store it.
    #[command(verbatim_doc_comment)]
    Validate(validate::Args),
    /// Rewrite a request of an older dialect in today's form
    ///
    /// It needs the Cluster, because old requests state totals and today's state changes. Both forms
    /// are planned, and the new one is printed only if its plan is the same. Comments are not kept.
    #[command(verbatim_doc_comment)]
    Convert(convert::Args),
    /// Play a request through the reconciler against an in-memory cluster
    ///
    /// A scale runs the real code of podplan's controller. The pods, and every other change, are a
    /// model whose times mean nothing: it has no scheduling and no lifecycle actions, and a pod that
    /// is unready in the input recovers. Without --controller no scale hangs. A run is repeatable, so
    /// the step numbers of one run can be given to the next.
    ///
    /// The exit status is 1 if a request fails or stalls.
    #[command(verbatim_doc_comment)]
    Simulate(simulate::Args),
    /// Show the phase of Clusters and the progress of requests
    ///
    /// It shows what the operator's next pass would write, so it can tell that a stored status is out
    /// of date. The exit status is 0 whenever that could be worked out, even for a failed Cluster.
    #[command(verbatim_doc_comment)]
    Status(status::Args),
    /// Print what bears on a live Cluster, free of secrets
    ///
    /// The YAML is for `plan -f`, the workbench or a bug report. It has no Secrets, environment values,
    /// images or free text, but it does name namespaces, Clusters, pods and Backups. A change to a
    /// field that it hides is `unchecked`. Never apply a snapshot or a patch made from one; a request
    /// made from one is safe.
    #[command(verbatim_doc_comment)]
    Snapshot(snapshot::Args),
    /// Show a request's plan, ask, create it and follow it
    ///
    /// It takes one request of any type, or the steps that `suggest` writes. It stops if a denied hazard
    /// could not be judged, unless --allow unchecked is given. The API server checks a request in a dry
    /// run first. Between steps it waits up to ten minutes for the Cluster to settle.
    ///
    /// A request is created once, even if a call gets no answer. Two runs on one Cluster take turns by
    /// the Lease podplan-apply-CLUSTER. If someone else's request slips in after the last plan, this one
    /// is cancelled, unless it has started. To bound the wait, give the request `timeoutSeconds`.
    #[command(verbatim_doc_comment)]
    Apply(apply::Args),
    /// Show the rollback of a running request, ask and cancel it
    ///
    /// A request that has started can be cancelled only if it is a HorizontalScaling that leaves
    /// `shards` alone, or a VerticalScaling. Other types can be cancelled while they wait, from
    /// KubeBlocks 1.1; before that, this prints the command that deletes them.
    #[command(verbatim_doc_comment)]
    Cancel(cancel::Args),
    /// Carry scaling requests out on Kubernetes
    ///
    /// It finds the release of KubeBlocks once, so restart it after upgrading KubeBlocks. At start-up
    /// it names every missing CRD and permission. /readyz answers 200 once the caches are filled, and
    /// on a standby. --listen has no TLS or authentication; in a pod, give it 0.0.0.0:8080.
    #[command(verbatim_doc_comment)]
    Controller(controller::Args),
    /// Serve admission reviews for requests, Cluster edits and deletions
    ///
    /// It looks the release and the features of KubeBlocks up every minute, but has to be restarted
    /// after an upgrade from 0.9 to 1.x. With -n, changes in other namespaces pass as `unchecked`.
    ///
    /// It decides from watches, and reads afresh before it denies. Once a watch has been failing for
    /// 15 s, /readyz answers 503; /readyz?exclude=watches does not.
    #[command(verbatim_doc_comment)]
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
