//! Finding and merging kubeconfigs as kubectl does. No error here quotes a file, which holds secrets.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, anyhow, bail};
use kube::Config;
use kube::config::{ExecAuthCluster, Kubeconfig, KubeconfigError};
use podplan::diagnostic::wording::{did_you_mean, quoted};
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;

/// One context of a kubeconfig, or the pod's service account.
pub struct Context {
    pub config: Config,
    /// The cluster's `proxy-url`.
    pub proxy: Option<String>,
    pub user: Option<UserEntry>,
}

/// Where a user is defined.
pub struct UserEntry {
    pub file: PathBuf,
    pub name: String,
}

/// The named context, or the current one, of `file` or of the usual files.
pub fn load(file: Option<&Path>, context: Option<&str>) -> anyhow::Result<Context> {
    let listed = std::env::var_os("KUBECONFIG").filter(|paths| !paths.is_empty());
    let mut paths: Vec<PathBuf> = match (file, &listed) {
        (Some(file), _) => vec![file.to_owned()],
        (None, Some(listed)) => std::env::split_paths(listed).collect(),
        (None, None) => std::env::home_dir().map(|home| home.join(".kube/config")).into_iter().collect(),
    };
    // A pod's user may not even look into the home folder.
    paths.retain(|path| file.is_some() || path.try_exists().unwrap_or(listed.is_some()));
    if paths.is_empty() {
        // A kubeconfig that was asked for never falls back to another cluster.
        match listed {
            Some(listed) => {
                bail!("cannot read the kubeconfig: no file in KUBECONFIG={} exists", listed.display())
            }
            None if context.is_some() => bail!("--context needs a kubeconfig; name one with --kubeconfig"),
            None => {
                let config = Config::incluster().context("found no cluster; name one with --kubeconfig")?;
                return Ok(Context { config, proxy: None, user: None });
            }
        }
    }
    let files = paths.into_iter().map(|path| Ok((read(&path)?, path))).collect::<anyhow::Result<Vec<_>>>()?;
    select(&files, context).context("cannot use the kubeconfig")
}

fn read(path: &Path) -> anyhow::Result<Kubeconfig> {
    let read = Kubeconfig::read_from(path).map_err(|error| match error {
        KubeconfigError::Parse(fault) => {
            let place = fault.location().map(|at| format!(" at line {}, column {}", at.line(), at.column()));
            anyhow!("its YAML or its structure is wrong{}", place.unwrap_or_default())
        }
        KubeconfigError::ReadConfig(cause, _) => cause.into(),
        other => other.into(),
    });
    read.with_context(|| format!("cannot read the kubeconfig {}", path.display()))
}

/// The first file that defines a name, or a current context, wins.
fn select(files: &[(Kubeconfig, PathBuf)], name: Option<&str>) -> anyhow::Result<Context> {
    let current = files.iter().filter_map(|(file, _)| file.current_context.as_deref());
    let name = name.into_iter().chain(current).find(|name| !name.is_empty());
    let name = name.context("it has no current context; name one with --context")?;
    let contexts = || files.iter().flat_map(|(file, _)| &file.contexts);
    let Some(context) = contexts().find(|entry| entry.name == name).and_then(|entry| entry.context.as_ref())
    else {
        let near = did_you_mean(name, contexts().map(|entry| &entry.name));
        bail!("it has no context {}. {near}Name one with --context", quoted(name));
    };
    let cluster =
        files.iter().flat_map(|(file, _)| &file.clusters).find(|entry| entry.name == context.cluster);
    let cluster = cluster.and_then(|entry| entry.cluster.as_ref());
    let cluster = cluster.with_context(|| format!("it has no cluster {}", quoted(&context.cluster)))?;
    let mut users =
        files.iter().flat_map(|(file, path)| file.auth_infos.iter().map(move |user| (user, path)));
    let user = users.find(|(user, _)| Some(&user.name) == context.user.as_ref());

    let server = cluster.server.as_deref().context("its cluster has no `server`")?;
    let server = if server.contains("://") { server.to_owned() } else { format!("https://{server}") };
    let mut config = Config::new(server.parse().context("its cluster's `server` is no URL")?);
    let described = ExecAuthCluster::try_from(cluster).map_err(|error| anyhow!("{error}"))?;
    config.root_cert = described.certificate_authority_data.as_deref().map(certificates).transpose()?;
    config.accept_invalid_certs = cluster.insecure_skip_tls_verify.unwrap_or_default();
    config.tls_server_name.clone_from(&cluster.tls_server_name);
    if let Some(namespace) = context.namespace.as_ref().filter(|namespace| !namespace.is_empty()) {
        config.default_namespace.clone_from(namespace);
    }
    config.auth_info = user.and_then(|(user, _)| user.auth_info.clone()).unwrap_or_default();
    if let Some(plugin) = config.auth_info.exec.as_mut().filter(|plugin| plugin.provide_cluster_info) {
        plugin.cluster = Some(described);
    }
    Ok(Context {
        config,
        proxy: cluster.proxy_url.clone().filter(|url| !url.is_empty()),
        user: user.map(|(user, file)| UserEntry { file: file.clone(), name: user.name.clone() }),
    })
}

/// The certificates in PEM text, as DER.
pub fn certificates(pem: &[u8]) -> anyhow::Result<Vec<Vec<u8>>> {
    let found = CertificateDer::pem_slice_iter(pem).map(|found| found.map(|der| der.to_vec()));
    found.collect::<Result<_, _>>().map_err(|_| anyhow!("a certificate authority is not in PEM form"))
}
