//! The way to a server: straight, or through the proxy that kubectl would take.
//!
//! A proxy's URL can hold a password, so only its host and port are ever shown.

use std::fmt;
use std::net::IpAddr;

use anyhow::{Context, anyhow};
use http::Uri;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::client::legacy::connect::proxy::SocksV5;
use hyper_util::client::proxy::matcher::Matcher;
use hyper_util::rt::TokioExecutor;
use kube::client::{AuthError, Body, ConfigExt};
use kube::config::KubeconfigError;
use kube::{Client, Config};
use tower::{BoxError, ServiceBuilder};

#[derive(Clone)]
pub struct Route {
    proxy: Option<Uri>,
}

impl Route {
    /// `configured` is a kubeconfig's `proxy-url`, which holds whatever the environment says.
    pub fn to(server: &Uri, configured: Option<&str>) -> anyhow::Result<Self> {
        let variable = if server.scheme_str() == Some("http") { "HTTP_PROXY" } else { "HTTPS_PROXY" };
        let (source, url) = match (configured, environment(variable)) {
            (Some(url), _) => ("the kubeconfig's `proxy-url`", url.to_owned()),
            (None, Some(url)) if !is_exempt(server, &environment("NO_PROXY").unwrap_or_default()) => {
                (variable, url)
            }
            (None, _) => return Ok(Self { proxy: None }),
        };
        let url = if url.contains("://") { url } else { format!("http://{url}") };
        let is_usable = |proxy: &Uri| {
            // A `/` in a password ends the authority early, and part of it would pass for the address.
            matches!(proxy.scheme_str(), Some("http" | "https" | "socks5" | "socks5h"))
                && url.matches('@').count()
                    == proxy.authority().map_or(0, |at| at.as_str().matches('@').count())
        };
        let proxy = url.parse().ok().filter(is_usable);
        Ok(Self { proxy: Some(proxy.with_context(|| format!("{source} is no http, https or socks5 URL"))?) })
    }

    /// A client that sends each call once.
    pub fn client(&self, mut config: Config) -> anyhow::Result<Client> {
        config.default_retry = false;
        config.proxy_url.clone_from(&self.proxy);
        let built = match &self.proxy {
            Some(proxy) if proxy.scheme_str().is_some_and(|scheme| scheme.starts_with("socks")) => {
                through_socks(proxy, &config)
            }
            _ => Client::try_from(config),
        };
        built.map_err(|error| anyhow!("cannot set up the Kubernetes client: {}", without_secrets(&error)))
    }
}

impl fmt::Display for Route {
    /// Words to follow an error, with their leading space.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(authority) = self.proxy.as_ref().and_then(Uri::authority) else { return Ok(()) };
        write!(
            formatter,
            " (through the proxy {})",
            authority.as_str().rsplit('@').next().unwrap_or_default()
        )
    }
}

/// The cause of an error, unless that would quote a command's output or a key put in a path's place.
pub fn without_secrets(error: &kube::Error) -> String {
    for cause in anyhow::Chain::new(error) {
        if let Some(AuthError::AuthExecRun { cmd, out }) = cause.downcast_ref() {
            return format!("the credential command `{cmd}` failed with {}", out.status);
        } else if let Some(KubeconfigError::LoadClientKey(_)) = cause.downcast_ref() {
            return "cannot read the user's `client-key` or `client-key-data`".to_owned();
        }
    }
    super::root_cause(error).to_string()
}

/// kube's own SOCKS client sends no user name or password.
fn through_socks(proxy: &Uri, config: &Config) -> kube::Result<Client> {
    let mut tcp = HttpConnector::new();
    tcp.enforce_http(false);
    let address =
        format!("socks5://{}:{}", proxy.host().unwrap_or_default(), proxy.port_u16().unwrap_or(1080));
    let mut socks = SocksV5::new(address.parse().unwrap_or_default(), tcp);
    let parsed = Matcher::builder().all(proxy.to_string()).build().intercept(&config.cluster_url);
    if let Some((user, password)) = parsed.as_ref().and_then(|proxy| proxy.raw_auth()) {
        socks = socks.with_auth(user.to_owned(), password.to_owned());
    }
    let http = hyper_util::client::legacy::Client::builder(TokioExecutor::new())
        .build::<_, Body>(config.rustls_https_connector_with_connector(socks)?);
    let service = ServiceBuilder::new()
        .layer(config.base_uri_layer())
        .option_layer(config.auth_layer()?)
        .layer(config.extra_headers_layer()?)
        .map_err(BoxError::from)
        .service(http);
    Ok(Client::new(service, &config.default_namespace))
}

fn environment(name: &str) -> Option<String> {
    [name, &name.to_lowercase()]
        .iter()
        .filter_map(|name| std::env::var(name).ok())
        .find(|value| !value.is_empty())
}

/// Go's rules: loopback is always exempt, and an entry may have a port or start with `*`.
fn is_exempt(server: &Uri, no_proxy: &str) -> bool {
    let host = server.host().unwrap_or_default();
    let port = server.port_u16().unwrap_or(if server.scheme_str() == Some("http") { 80 } else { 443 });
    let own_port = format!(":{port}");
    let matches = |entry: &str| {
        let hosts = entry.strip_suffix(&own_port).unwrap_or(entry).trim_matches(['*', '[', ']']);
        entry == "*" || Matcher::builder().all("http://proxy").no(hosts).build().intercept(server).is_none()
    };
    host == "localhost"
        || host.trim_matches(['[', ']']).parse().is_ok_and(|address: IpAddr| address.is_loopback())
        || no_proxy.split(',').map(str::trim).any(matches)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_proxy_is_read_as_go_reads_it() {
        for (server, no_proxy, expected) in [
            ("https://api.example.com", "", false),
            ("https://api.example.com", "*", true),
            ("https://api.example.com", "other.org, example.com,", true),
            ("https://api.example.com", ".example.com", true),
            ("https://api.example.com", "*.EXAMPLE.com", true),
            ("https://api.example.com", "ample.com", false),
            ("https://api.example.com", "example.com:443", true),
            ("https://api.example.com:6443", "example.com:443", false),
            ("https://192.0.2.7:6443", "192.0.2.0/24", true),
            ("https://192.0.2.7:6443", "192.0.2.7:6443", true),
            ("https://192.0.2.7:6443", "192.0.2.8,not a host", false),
            ("https://[2001:db8::1]:6443", "[2001:db8::1]:6443", true),
            ("https://127.0.0.1:6443", "", true),
            ("https://[::1]:6443", "", true),
            ("https://localhost:6443", "", true),
        ] {
            assert_eq!(is_exempt(&server.parse().unwrap(), no_proxy), expected, "{server} in {no_proxy:?}");
        }
    }
}
