//! Finds out which releases of KubeBlocks a cluster runs, and with which settings.

use anyhow::anyhow;
use kube::Client;
use kube::api::{ListParams, PostParams};
use podplan::Release;
use podplan::plan::Feature;
use serde_json::{Value, json};

use super::{APPS, Kind, Object, access_review, is_out_of_reach, root_cause};

/// Where the chart's instructions put the operator.
const USUAL_NAMESPACE: &str = "kb-system";
const DEPLOYMENT: Kind = Kind::new("apps", "v1", "Deployment", "deployments");

/// What is known of the KubeBlocks that runs.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Installation {
    /// Those of the running operators, oldest first: there are two during an upgrade from 0.9. Failing that,
    /// the one of the CRDs, whose schema every user may read. Empty if neither tells.
    pub releases: Vec<Release>,
    /// Those that every running operator has on.
    pub features: Vec<Feature>,
}

impl Installation {
    pub async fn find(client: &Client) -> anyhow::Result<Self> {
        Self::of(client, &operators(client).await?).await
    }

    /// The same, for a server that asks again and again: it makes no call that an audit log would show as forbidden.
    pub async fn find_if_permitted(client: &Client) -> anyhow::Result<Self> {
        let may_list = is_permitted(client, DEPLOYMENT, "list", USUAL_NAMESPACE).await;
        if may_list { Self::find(client).await } else { Self::of(client, &[]).await }
    }

    async fn of(client: &Client, deployments: &[Value]) -> anyhow::Result<Self> {
        let mut releases: Vec<_> = deployments.iter().filter_map(Release::of_operator).collect();
        if releases.is_empty() {
            releases.extend(of_crds(client).await?);
        }
        releases.sort();
        releases.dedup();
        Ok(Self { releases, features: Feature::of_operators(deployments) })
    }
}

/// False only if the API server says that this account lacks the right.
pub async fn is_permitted(client: &Client, kind: Kind, verb: &str, namespace: &str) -> bool {
    let right = json!({"group": kind.group, "resource": kind.plural, "verb": verb, "namespace": namespace});
    let body = access_review(&right).to_string().into_bytes();
    let Ok(question) = Kind::ACCESS_REVIEW.calls("").create(&PostParams::default(), body) else {
        return true;
    };
    !client.request::<Value>(question).await.is_ok_and(|answer| answer["status"]["allowed"] == false)
}

async fn operators(client: &Client) -> anyhow::Result<Vec<Value>> {
    let kind = DEPLOYMENT;
    let labelled = ListParams::default().labels(Release::OPERATOR_SELECTOR);
    let everywhere = kube::Api::<Object>::all_with(client.clone(), &kind.resource());
    for api in [everywhere, kube::Api::namespaced_with(client.clone(), USUAL_NAMESPACE, &kind.resource())] {
        match api.list(&labelled).await {
            Ok(list) => return Ok(list.into_iter().filter_map(|object| object.value).collect()),
            Err(error) if is_out_of_reach(&error) => {}
            Err(error) => return Err(kind.explain("list", &error)),
        }
    }
    Ok(Vec::new())
}

async fn of_crds(client: &Client) -> anyhow::Result<Option<Release>> {
    // 1.x serves the older version too, so the newer one decides.
    for version in ["v1", "v1alpha1"] {
        let path = format!("/openapi/v3/apis/{APPS}/{version}");
        match client.request_text(http::Request::get(&path).body(Vec::new())?).await {
            Ok(document) => return Ok(Release::of_openapi(&document)),
            Err(error) if is_out_of_reach(&error) => {}
            Err(error) => return Err(anyhow!("cannot get {path}: {}", root_cause(&error))),
        }
    }
    Ok(None)
}
