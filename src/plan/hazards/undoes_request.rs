use crate::api::{ClaimTemplate, Cluster, Component, OpsRequest, Quantity, Resources};
use crate::diagnostic::wording::{joined, listed, quoted};
use crate::diagnostic::{Code, Diagnostic};
use crate::plan::fields::counterpart;
use crate::plan::standing::Manifest;

hazard!(
    UNDOES_REQUEST = "undoes-request",
    r#"
summary: An edit sets back what a request did.
details: |
  A request changes the Cluster in Kubernetes, but not its manifest. Applying the manifest replaces the whole list of
  components, so an edit of any field also restores the old counts and sizes. `podplan diff` learns of this from the
  cluster with `--live`, and otherwise takes the requests on the old side as done.
sample:
  component: {}
  objects:
    - apiVersion: operations.kubeblocks.io/v1alpha1
      kind: OpsRequest
      metadata: {name: grow}
      spec: {clusterName: demo, type: HorizontalScaling, horizontalScaling: [{componentName: db, scaleOut: {replicaChanges: 2}}]}
  edit: {labels: {team: shop}}
miss: {edit: {replicas: 5}}
"#
);

const VERTICAL: &str = "VerticalScaling";
const UNSET: &str = "none";

/// A value that requests write.
struct Setting {
    name: String,
    /// The component's field that holds it.
    field: &'static str,
    value: String,
    request_type: &'static str,
}

/// One warning for each component. It goes with a refusal too, such as that of a disk that would shrink.
pub(in crate::plan) fn find(manifest: &Manifest, present: &Cluster, edited: &Cluster) -> Vec<Diagnostic> {
    let of_component = |wanted: &Component| {
        let (declared, present) = (counterpart(manifest.cluster, wanted)?, counterpart(present, wanted)?);
        (declared != present).then(|| of_component(manifest, [declared, present, wanted]))?
    };
    edited.components().iter().filter_map(|wanted| of_component(wanted)).collect()
}

fn of_component(manifest: &Manifest, versions: [&Component; 3]) -> Option<Diagnostic> {
    let ([declared, present, wanted], component) = (versions.map(settings), versions[2]);
    let mut undone = Vec::new();
    for setting in &present {
        let [had, has] = [&declared, &wanted].map(|settings| {
            settings.iter().find(|other| other.name == setting.name).map_or(UNSET, |other| &other.value)
        });
        // The operator fills in a version that the manifest leaves open.
        let is_filled_in = setting.field == "serviceVersion" && had == UNSET;
        if is_set_back([had, &setting.value, has]) && !is_filled_in {
            undone.push((setting, has));
        }
    }
    let (first, _) = undone.first()?;
    let is_undone = |request: &&&OpsRequest| {
        (request.components.is_empty() || request.components.contains(&component.name))
            && undone.iter().any(|(setting, _)| setting.request_type == request.request_type)
    };
    let requests: Vec<_> =
        manifest.requests.iter().filter(is_undone).map(|request| &request.meta.name).collect();
    let cause = match requests.len() {
        0 => "was changed in the cluster".to_owned(),
        1 => format!("request {} did", listed(&requests)),
        _ => format!("requests {} did", listed(&requests)),
    };
    let steps = undone
        .iter()
        .map(|(setting, has)| format!("{} from {} to {}", setting.name, quoted(&setting.value), quoted(has)));
    let message =
        format!("the edit sets back what {cause}: {} of {}", joined(steps, undone.len()), component.title());
    let help = "To keep it, write the present value into the manifest, and remove the request's own manifest if it has one.";
    let path = if first.field == "shards" {
        format!("{}.shards", component.path)
    } else {
        component.spec_path(first.field)
    };
    Some(Diagnostic::new(Code::UNDOES_REQUEST, message, help).at(None, path))
}

/// An amount is set back by any step toward the declared one.
fn is_set_back(values @ [declared, present, wanted]: [&str; 3]) -> bool {
    match values.map(Quantity::parse) {
        [Some(declared), Some(present), Some(wanted)] => {
            wanted != present && wanted.cmp(&present) == declared.cmp(&present)
        }
        _ => wanted != present && wanted == declared,
    }
}

fn settings(component: &Component) -> Vec<Setting> {
    let (spec, mut all) = (&component.spec, Vec::new());
    let mut add = |name: &str, field, value: Option<String>, request_type| {
        all.push(Setting {
            name: name.to_owned(),
            field,
            value: value.unwrap_or(UNSET.into()),
            request_type,
        });
    };
    let offline = Some(spec.shape.offline.join(", ")).filter(|names| !names.is_empty());
    add("shards", "shards", component.shards().map(|shards| shards.to_string()), OpsRequest::SCALING);
    add("replicas", "replicas", Some(spec.shape.replicas.to_string()), OpsRequest::SCALING);
    add("the offline list", "offlineInstances", offline, OpsRequest::SCALING);
    let stop = if component.is_stopped { "Stop" } else { "Start" };
    add("`stop`", "stop", Some(component.is_stopped.to_string()), stop);
    add(
        "the version",
        "serviceVersion",
        component.service_version.clone().filter(|v| !v.is_empty()),
        "Upgrade",
    );
    let mut add_sizes =
        |owner: &str, fields: [&'static str; 2], resources: &Resources, claims: &[ClaimTemplate]| {
            let amounts = resources.requests.iter().chain(&resources.limits);
            for (name, amount) in ["cpu", "memory", "the cpu limit", "the memory limit"].iter().zip(amounts) {
                let amount = amount.filter(|amount| !amount.is_zero()).map(|amount| amount.to_string());
                add(&[name, owner].concat(), fields[0], amount, VERTICAL);
            }
            for claim in claims {
                let name = format!("disk {}{owner}", quoted(&claim.name));
                add(&name, fields[1], claim.size.map(|size| size.to_string()), "VolumeExpansion");
            }
        };
    add_sizes("", ["resources", "volumeClaimTemplates"], &spec.resources, &spec.claims);
    let of_template = |name: &str| format!(" in template {}", quoted(name));
    for template in &spec.shape.templates {
        add_sizes(&of_template(&template.name), ["instances"; 2], &template.resources, &template.claims);
    }
    for template in &spec.shape.templates {
        let name = ["replicas", &of_template(&template.name)].concat();
        add(&name, "instances", Some(template.replicas.to_string()), OpsRequest::SCALING);
    }
    all
}
