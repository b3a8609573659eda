//! Checks at start-up that the CRDs and permissions are there, and names all that are not.

use anyhow::bail;
use futures::future::try_join_all;
use kube::api::ListParams;
use serde_json::json;
use tracing::warn;

use super::api::{Api, Call, kind_of};
use super::cache::WATCHED;
use crate::kubernetes::{Kind, access_review, is_missing_kind};

struct Need<'a> {
    kind: Kind,
    subresource: &'static str,
    verb: &'static str,
    namespace: Option<&'a str>,
    /// A rule may be limited to this one object.
    name: Option<&'a str>,
    /// What fails without it, if the rest can do without.
    only_for: Option<&'static str>,
}

/// What the controller is going to do.
pub struct Scope<'a> {
    pub namespace: Option<&'a str>,
    pub writes: bool,
    /// The namespace and name of the Lease.
    pub lease: Option<(&'a str, &'a str)>,
}

impl<'a> Scope<'a> {
    fn needs(&self) -> Vec<Need<'a>> {
        let mut needs = Vec::new();
        let mut need = |kind: Kind, subresource, verbs: &[&'static str], only_for| {
            let namespace = self.namespace.filter(|_| kind.namespaced);
            needs.extend(verbs.iter().map(|&verb| Need {
                kind,
                subresource,
                verb,
                namespace,
                name: None,
                only_for,
            }));
        };
        for resource in WATCHED {
            need(kind_of(resource), "", &["get", "list", "watch"], None);
        }
        if self.writes {
            need(Kind::OPS_REQUEST, "", &["patch", "delete"], None);
            need(Kind::OPS_REQUEST, "status", &["patch"], None);
            need(Kind::CLUSTER, "", &["patch"], None);
            need(Kind::EVENT, "", &["create", "patch"], Some("events"));
            need(Kind::BACKUP, "", &["get"], Some("scaling out from a backup"));
            need(Kind::RESTORE, "", &["create", "delete"], Some("scaling out from a backup"));
            need(
                Kind::CONFIG_MAP,
                "",
                &["get", "update"],
                Some("requests that switch off high availability"),
            );
        }
        if let Some((namespace, name)) = self.lease {
            needs.extend([("get", Some(name)), ("create", None), ("update", Some(name))].map(
                |(verb, name)| Need {
                    kind: Kind::LEASE,
                    subresource: "",
                    verb,
                    namespace: Some(namespace),
                    name,
                    only_for: None,
                },
            ));
        }
        needs
    }

    pub async fn check(&self, api: &Api) -> anyhow::Result<()> {
        let mut missing: Vec<String> = Vec::new();
        for kind in WATCHED.map(kind_of) {
            let listed =
                kind.api(&api.client, self.namespace).list_metadata(&ListParams::default().limit(1)).await;
            match listed {
                Err(error) if is_missing_kind(&error) => {
                    missing.push(kind.explain("list", &error).to_string())
                }
                // The reviews below name every missing permission.
                Err(kube::Error::Api(status)) if status.is_forbidden() => {}
                Err(error) => return Err(kind.explain("list", &error)),
                Ok(_) => {}
            }
        }
        let needs = self.needs();
        for (need, granted) in
            needs.iter().zip(try_join_all(needs.iter().map(|need| need.is_granted(api))).await?)
        {
            match need.only_for {
                _ if granted => {}
                Some(feature) => warn!("{}; {feature} will not work", need.describe()),
                None => missing.push(need.describe()),
            }
        }
        if !missing.is_empty() {
            bail!("cannot start:\n  {}", missing.join("\n  "));
        }
        Ok(())
    }
}

impl Need<'_> {
    async fn is_granted(&self, api: &Api) -> anyhow::Result<bool> {
        let attributes = json!({
            "group": self.kind.group,
            "resource": self.kind.plural,
            "subresource": self.subresource,
            "verb": self.verb,
            "namespace": self.namespace,
            "name": self.name,
        });
        let review = access_review(&attributes);
        let reply = api
            .call(Kind::ACCESS_REVIEW, "", "", Call::Create(&review))
            .await
            .map_err(|failure| failure.explain())?;
        Ok(reply.value.is_some_and(|reply| reply["status"]["allowed"] == true))
    }

    fn describe(&self) -> String {
        let slash = if self.subresource.is_empty() { "" } else { "/" };
        let place =
            self.namespace.map_or_else(|| "cluster-wide".to_owned(), |name| format!("in namespace {name}"));
        format!(
            "missing permission to {} {}{slash}{} {place}",
            self.verb,
            self.kind.full_name(),
            self.subresource
        )
    }
}
