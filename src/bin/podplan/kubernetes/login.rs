//! Credentials, and getting new ones when they expire. No error here quotes one, or a plugin's output.
//!
//! kube would run an exec plugin three times for each client, and print what a failing one wrote.

use std::io::{ErrorKind, IsTerminal, stdin};
use std::process::{Command, Stdio};

use anyhow::{Context as _, anyhow, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use kube::Client;
use kube::config::{AuthInfo, ExecConfig, ExecInteractiveMode};
use serde_json::{Value, json};

use super::kubeconfig::Context;
use super::proxy::Route;
use super::transport::waiting_for;
use super::{now, oidc};

/// The kubelet replaces a service account's token well before it expires.
const REREAD_TOKEN_FILE_SECONDS: i64 = 60;

/// A client with credentials that are still good.
pub struct Login {
    context: Context,
    pub route: Route,
    /// With the Unix time at which its credentials expire.
    current: Option<(Client, i64)>,
}

impl Login {
    pub async fn new(context: Context) -> anyhow::Result<Self> {
        let route = Route::to(&context.config.cluster_url, context.proxy.as_deref())?;
        let mut login = Self { context, route, current: None };
        login.client().await?;
        Ok(login)
    }

    pub async fn client(&mut self) -> anyhow::Result<Client> {
        if let Some((client, _)) = self.current.as_ref().filter(|(_, expiry)| now().as_second() < *expiry) {
            return Ok(client.clone());
        }
        let mut config = self.context.config.clone();
        let expiry = self.fill_in(&mut config.auth_info).await?;
        let client = self.route.client(config)?;
        self.current = Some((client.clone(), expiry));
        Ok(client)
    }

    /// Makes the next call log in anew.
    pub fn forget(&mut self) {
        self.current = None;
    }

    /// Replaces a way of getting credentials by the credentials, and returns when those expire.
    async fn fill_in(&mut self, user: &mut AuthInfo) -> anyhow::Result<i64> {
        let (plugin, token_file) = (user.exec.take(), user.token_file.take());
        let mut token = serde_json::to_value(&*user)?["token"].as_str().unwrap_or_default().to_owned();
        let has_certificate = user.client_certificate.is_some() || user.client_certificate_data.is_some();
        let mut expiry = i64::MAX;
        let provider = self.context.config.auth_info.auth_provider.as_mut();
        if let Some(provider) = provider.filter(|provider| provider.name == "oidc") {
            user.auth_provider = None;
            (token, expiry) = oidc::id_token(&mut provider.config, self.context.user.as_ref()).await?;
        } else if let Some(file) = token_file {
            match std::fs::read_to_string(file) {
                Ok(text) => token = text,
                Err(error) => ensure!(!token.is_empty(), "cannot read the user's `tokenFile`: {error}"),
            }
            expiry = now().as_second() + REREAD_TOKEN_FILE_SECONDS;
        } else if let Some(plugin) = plugin.filter(|_| token.is_empty() && !has_certificate) {
            let awaited = title(plugin.command.as_deref().unwrap_or_default());
            let status = waiting_for(|| awaited, tokio::task::spawn_blocking(move || run(&plugin))).await??;
            let encoded = |field: &str| status[field].as_str().map(|pem| BASE64_STANDARD.encode(pem));
            user.client_certificate_data = encoded("clientCertificateData");
            user.client_key_data = encoded("clientKeyData").map(Into::into);
            status["token"].as_str().unwrap_or_default().clone_into(&mut token);
            let time = status["expirationTimestamp"].as_str().and_then(|time| time.parse().ok());
            expiry = time.map_or(expiry, jiff::Timestamp::as_second);
        }
        let token = token.trim();
        ensure!(http::HeaderValue::from_str(token).is_ok(), "the user's token holds a control character");
        user.token = (!token.is_empty()).then(|| token.into());
        Ok(expiry)
    }
}

fn title(program: &str) -> String {
    format!("the credential plugin `{program}`")
}

/// Runs an exec plugin, and returns the `status` of its ExecCredential.
fn run(plugin: &ExecConfig) -> anyhow::Result<Value> {
    let program = plugin.command.as_deref().context("the kubeconfig's `exec` has no `command`")?;
    let title = title(program);
    let is_interactive = plugin.interactive_mode != Some(ExecInteractiveMode::Never) && stdin().is_terminal();
    ensure!(
        is_interactive || plugin.interactive_mode != Some(ExecInteractiveMode::Always),
        "{title} needs a terminal on standard input"
    );
    let mut spec = json!({ "interactive": is_interactive });
    if let Some(cluster) = &plugin.cluster {
        spec["cluster"] = serde_json::to_value(cluster)?;
    }
    let info = json!({ "apiVersion": plugin.api_version, "kind": "ExecCredential", "spec": spec });
    let output = Command::new(program)
        .args(plugin.args.iter().flatten())
        .envs(plugin.env.iter().flatten().filter_map(|entry| entry.get("name").zip(entry.get("value"))))
        .env("KUBERNETES_EXEC_INFO", info.to_string())
        .stdin(if is_interactive { Stdio::inherit() } else { Stdio::null() })
        .stderr(Stdio::inherit())
        .output()
        .map_err(|error| match (error.kind(), &plugin.install_hint) {
            (ErrorKind::NotFound, Some(hint)) => anyhow!("{title} is not installed. {}", hint.trim()),
            (ErrorKind::NotFound, None) => anyhow!("{title} is not installed"),
            _ => anyhow!("cannot run {title}: {error}"),
        })?;
    ensure!(output.status.success(), "{title} failed with {}", output.status);
    // client-go takes YAML as well as JSON.
    let printed = podplan::Input::from_text(String::from_utf8_lossy(&output.stdout));
    match printed.documents().first().map(|credential| &credential.value["status"]) {
        Some(status) if status["token"].is_string() || status["clientKeyData"].is_string() => {
            Ok(status.clone())
        }
        _ => bail!("{title} printed no ExecCredential with a token or a key"),
    }
}
