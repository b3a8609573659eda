//! Finds out which releases of KubeBlocks a cluster runs.

use anyhow::anyhow;
use kube::Client;
use kube::api::{ListParams, PostParams};
use podplan::Release;
use serde_json::{Value, json};

use super::{APPS, Kind, Object, access_review, is_out_of_reach, root_cause};

/// Where the chart's instructions put the operator.
const USUAL_NAMESPACE: &str = "kb-system";

/// Those of the running operators, oldest first: there are two during an upgrade from 0.9. Failing that,
/// the one of the CRDs, whose schema every user may read. Empty if neither tells.
pub async fn installed_releases(client: &Client) -> anyhow::Result<Vec<Release>> {
    let mut releases: Vec<_> = operators(client).await?.iter().filter_map(Release::of_operator).collect();
    if releases.is_empty() {
        releases.extend(of_crds(client).await?);
    }
    releases.sort();
    releases.dedup();
    Ok(releases)
}

/// The same, for a server that asks again and again: it makes no call that an audit log would show as forbidden.
pub async fn permitted_releases(client: &Client) -> anyhow::Result<Vec<Release>> {
    let right =
        json!({"group": "apps", "resource": "deployments", "verb": "list", "namespace": USUAL_NAMESPACE});
    let calls = Kind::ACCESS_REVIEW.calls("");
    let question = calls.create(&PostParams::default(), access_review(&right).to_string().into_bytes())?;
    let answer = client.request::<Value>(question).await;
    if answer.is_ok_and(|answer| answer["status"]["allowed"] == false) {
        return Ok(of_crds(client).await?.into_iter().collect());
    }
    installed_releases(client).await
}

async fn operators(client: &Client) -> anyhow::Result<Vec<Value>> {
    let kind = Kind::new("apps", "v1", "Deployment", "deployments");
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
