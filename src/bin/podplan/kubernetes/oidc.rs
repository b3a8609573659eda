//! The kubeconfig's `oidc` provider.
//!
//! kube's own knows neither an issuer's authority nor proxies, and drops the new refresh token, which
//! logs the user out of kubectl wherever a refresh token works once.

use std::collections::HashMap;
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use http::header::{AUTHORIZATION, CONTENT_TYPE};
use http::{Request, Uri};
use kube::Config;
use kube::config::Kubeconfig;
use serde_json::Value;
use tracing::warn;

use super::kubeconfig::{UserEntry, certificates};
use super::proxy::Route;
use super::transport::waiting_for;
use super::{now, root_cause};

/// So that a token does not expire on its way.
const MARGIN_SECONDS: i64 = 10;
const ISSUER_TIMEOUT: Duration = Duration::from_secs(30);

/// The provider's `config`.
type Settings = HashMap<String, String>;

/// A valid ID token, and the Unix time until which to use it. New tokens are saved with `user`.
pub async fn id_token(settings: &mut Settings, user: Option<&UserEntry>) -> anyhow::Result<(String, i64)> {
    if expiry(setting(settings, "id-token")) <= now().as_second() {
        let reply = tokio::time::timeout(ISSUER_TIMEOUT, refresh(settings));
        let reply = waiting_for(|| "the OIDC issuer".to_owned(), reply).await;
        let reply = reply.unwrap_or_else(|_| Err(anyhow!("the issuer does not answer")));
        let reply = reply.context("the OIDC token has expired and cannot be refreshed; log in again")?;
        for (key, field) in [("id-token", "id_token"), ("refresh-token", "refresh_token")] {
            settings.extend(reply[field].as_str().map(|token| (key.to_owned(), token.to_owned())));
        }
        if let Some(user) = user
            && let Err(error) = save(settings, user)
        {
            warn!("cannot save the new OIDC tokens in {}: {error}", user.file.display());
        }
    }
    let token = setting(settings, "id-token");
    Ok((token.to_owned(), expiry(token)))
}

fn setting<'s>(settings: &'s Settings, key: &str) -> &'s str {
    settings.get(key).map_or("", String::as_str)
}

/// 0 for anything that is not a JWT.
fn expiry(token: &str) -> i64 {
    let claims = token.split('.').nth(1).and_then(|part| BASE64_URL_SAFE_NO_PAD.decode(part).ok());
    let claims: Value = claims.and_then(|json| serde_json::from_slice(&json).ok()).unwrap_or_default();
    claims["exp"].as_f64().map_or(0, |time| (time as i64).saturating_sub(MARGIN_SECONDS))
}

async fn refresh(settings: &Settings) -> anyhow::Result<Value> {
    let [issuer, token, id, secret] =
        ["idp-issuer-url", "refresh-token", "client-id", "client-secret"].map(|key| setting(settings, key));
    ensure!(!token.is_empty(), "the kubeconfig has no `refresh-token`");
    let discovery = format!("{}/.well-known/openid-configuration", issuer.trim_end_matches('/'));
    let discovered = call(settings, Request::get(discovery).body(Vec::new())?).await?;
    let endpoint = discovered["token_endpoint"].as_str().context("the issuer names no `token_endpoint`")?;
    let post = || Request::post(endpoint).header(CONTENT_TYPE, "application/x-www-form-urlencoded");
    let form = |client: &[(&str, &str)]| {
        let mut form = form_urlencoded::Serializer::new(String::new());
        form.extend_pairs([("grant_type", "refresh_token"), ("refresh_token", token)]);
        form.extend_pairs(client.iter().filter(|(_, value)| !value.is_empty())).finish().into_bytes()
    };
    let escaped =
        [id, secret].map(|part| form_urlencoded::byte_serialize(part.as_bytes()).collect::<String>());
    let basic = format!("Basic {}", BASE64_STANDARD.encode(escaped.join(":")));
    // Issuers take the client's credentials either in a header or in the form.
    let reply = match call(settings, post().header(AUTHORIZATION, basic).body(form(&[]))?).await {
        Ok(reply) => reply,
        Err(_) => call(settings, post().body(form(&[("client_id", id), ("client_secret", secret)]))?).await?,
    };
    ensure!(reply["id_token"].is_string(), "the issuer sent no `id_token`");
    Ok(reply)
}

async fn call(settings: &Settings, mut request: Request<Vec<u8>>) -> anyhow::Result<Value> {
    let mut origin = request.uri().clone().into_parts();
    let path = origin.path_and_query.replace(http::uri::PathAndQuery::from_static("/"));
    *request.uri_mut() = path.context("the issuer's address is no URL")?.into();
    let mut config = Config::new(Uri::from_parts(origin)?);
    ensure!(config.cluster_url.scheme().is_some(), "the issuer's address is no URL");
    let authority = ["idp-certificate-authority-data", "idp-certificate-authority"];
    config.root_cert = match authority.map(|key| setting(settings, key)) {
        ["", ""] => None,
        ["", file] => {
            Some(certificates(&std::fs::read(file).context("cannot read the issuer's authority")?)?)
        }
        [data, _] => Some(certificates(&BASE64_STANDARD.decode(data)?)?),
    };
    let unreached = |error: kube::Error| anyhow!("cannot reach the issuer: {}", root_cause(&error));
    let client = Route::to(&config.cluster_url, None)?.client(config)?;
    let reply = client.send(request.map(Into::into)).await.map_err(unreached)?;
    ensure!(reply.status().is_success(), "the issuer answers {}", reply.status());
    let reply = reply.into_body().collect_bytes().await.map_err(unreached)?;
    serde_json::from_slice(&reply).map_err(|_| anyhow!("the issuer's answer is not JSON"))
}

/// Rewrites the file under the lock that kubectl takes.
fn save(settings: &Settings, user: &UserEntry) -> anyhow::Result<()> {
    let lock = user.file.with_added_extension("lock");
    std::fs::File::create_new(&lock)?;
    let saved = rewrite(settings, user);
    std::fs::remove_file(lock)?;
    saved
}

fn rewrite(settings: &Settings, user: &UserEntry) -> anyhow::Result<()> {
    let text = std::fs::read_to_string(&user.file)?;
    let mut kubeconfig = Kubeconfig::from_yaml(&text).map_err(|_| anyhow!("it is no longer a kubeconfig"))?;
    let entry = kubeconfig.auth_infos.iter_mut().find(|entry| entry.name == user.name);
    let provider = entry.and_then(|entry| entry.auth_info.as_mut()?.auth_provider.as_mut());
    provider.context("the user is no longer in it")?.config.clone_from(settings);
    Ok(std::fs::write(&user.file, podplan::input::to_yaml(&serde_json::to_value(kubeconfig)?))?)
}
