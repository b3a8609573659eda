//! The flags that say which API server to call, and as whom.

use std::path::PathBuf;
use std::time::Duration;

use kube::Client;

use super::login::Login;
use super::{duration, kubeconfig, namespace, transport};

/// Longer than an admission webhook may take.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(35);

/// Where the API server is, as kubectl would find it.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Connection {
    /// The kubeconfig [default: $KUBECONFIG, ~/.kube/config, then the pod's service account]
    #[arg(long, value_name = "FILE", help_heading = "Kubernetes")]
    pub kubeconfig: Option<PathBuf>,
    /// The kubeconfig's context [default: the current one]
    #[arg(long, value_name = "NAME", help_heading = "Kubernetes")]
    pub context: Option<String>,
    /// The namespace to work in
    #[arg(short, long, value_name = "NAME", value_parser = namespace, help_heading = "Kubernetes")]
    pub namespace: Option<String>,
    /// Whether to list every namespace, for the commands that have `-A`.
    #[arg(skip)]
    pub is_everywhere: bool,
    /// Act as this user
    #[arg(long = "as", alias = "as-user", value_name = "USER", help_heading = "Kubernetes")]
    pub as_user: Option<String>,
    /// Act as a member of this group; may be repeated
    #[arg(long, value_name = "GROUP", help_heading = "Kubernetes")]
    pub as_group: Vec<String>,
    /// How long one call to the API server may take, or 0 for no limit [default: 35s]
    #[arg(long, value_name = "DURATION", value_parser = request_timeout, help_heading = "Kubernetes")]
    pub request_timeout: Option<Duration>,
}

/// As in kubectl, a bare number counts seconds.
fn request_timeout(text: &str) -> Result<Duration, String> {
    text.parse().map(Duration::from_secs).or_else(|_| duration(text))
}

impl Connection {
    /// A client whose default namespace is `--namespace`, or else the context's. It has logged in, but
    /// has not called the API server yet.
    pub async fn connect(&self) -> anyhow::Result<Client> {
        let mut context = kubeconfig::load(self.kubeconfig.as_deref(), self.context.as_deref())?;
        let config = &mut context.config;
        let user = &mut config.auth_info;
        user.impersonate = self.as_user.clone().or(user.impersonate.take()).filter(|name| !name.is_empty());
        if !self.as_group.is_empty() {
            anyhow::ensure!(user.impersonate.is_some(), "--as-group needs a user; name one with --as");
            user.impersonate_groups = Some(self.as_group.clone());
        }
        // This names podplan in audit logs and `managedFields`.
        let agent = http::HeaderValue::from_static(concat!("podplan/", env!("CARGO_PKG_VERSION")));
        config.headers.push((http::header::USER_AGENT, agent));
        let namespace = self.namespace.clone().unwrap_or_else(|| config.default_namespace.clone());
        let deadline = match self.request_timeout.unwrap_or(REQUEST_TIMEOUT) {
            Duration::ZERO => Duration::MAX,
            deadline => deadline,
        };
        Ok(transport::client(Login::new(context).await?, deadline, namespace))
    }

    /// The flags, with their values, that choose the cluster and the user.
    pub fn flags(&self) -> impl Iterator<Item = (&'static str, String)> {
        let kubeconfig = self.kubeconfig.as_ref().map(|path| path.display().to_string());
        [("kubeconfig", kubeconfig), ("context", self.context.clone()), ("as", self.as_user.clone())]
            .into_iter()
            .filter_map(|(flag, value)| Some((flag, value?)))
            .chain(self.as_group.iter().map(|group| ("as-group", group.clone())))
    }
}
