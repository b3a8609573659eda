//! VolumeExpansion: larger claim templates.

use serde_json::Value;

use super::draft::{Draft, Part, named_item};
use super::following::{self, Followed};
use super::{Request, RequestType, Stage};
use crate::api::object::field;
use crate::api::{ClaimTemplate, Quantity, items, text};
use crate::diagnostic::Code;
use crate::diagnostic::wording::{did_you_mean, listed, quoted};
use crate::plan::assess::Accepted;
use crate::plan::context::{Context, Refusal, refuse_if_any};
use crate::plan::standing::running;

pub(super) const TYPE: RequestType = RequestType {
    name: "VolumeExpansion",
    phases: &[],
    shares_queue: false,
    aborts: &[],
    plan,
    roll_back: None,
};

fn plan(context: &Context, request: Request, stage: Stage) -> Result<Accepted, Refusal> {
    let mut draft = Draft::new(context, request);
    for part in draft.parts()? {
        let mut grows = false;
        if items(&part.entry["instances"])
            .iter()
            .any(|template| !items(&template["volumeClaimTemplates"]).is_empty())
            && request.view.is_legacy
        {
            let message = format!(
                "{} finds no claims for a template of {}, and fails the request",
                context.release_title(),
                part.component.title()
            );
            return Err(part.refuse(
                Code::UNKNOWN_VOLUME,
                ".instances",
                message,
                "Edit the template's claim template in the Cluster instead.",
            ));
        }
        for (index, wanted) in items(&part.entry["volumeClaimTemplates"]).iter().enumerate() {
            let (name, place) = (text(&wanted["name"]), format!(".volumeClaimTemplates[{index}]"));
            let Some(template) = part.component.spec.claims.iter().find(|claim| claim.name == name) else {
                return Err(unknown(&part, name, &place));
            };
            let size = Quantity::read(&wanted["storage"]);
            refuse_if_any(check(context, &part, template, size, &place))?;
            grows |= size != template.size;
            let overriding = part
                .component
                .spec
                .shape
                .templates
                .iter()
                .filter(|own| own.replicas > 0)
                .find(|own| own.claims.iter().any(|claim| claim.name == name && claim.size != size));
            if let Some(own) = overriding.filter(|own| {
                !context.rules().enforces_claim_size
                    || own.claims.iter().any(|claim| claim.name == name && claim.size > size)
            }) {
                let message = format!(
                    "template {} of {} has its own size for {}, so the request waits for its claims until it fails",
                    quoted(&own.name),
                    part.component.title(),
                    quoted(name)
                );
                draft.hangs(&part, message, "Edit the Cluster instead, and give the template its size too.");
            }
            if let Some(claim) =
                draft.spec(&part).and_then(|spec| named_item(spec, "volumeClaimTemplates", &wanted["name"]))
            {
                *field(claim, &["spec", "resources", "requests", "storage"]) = wanted["storage"].clone();
            }
        }
        if grows {
            draft.needs_running(&part);
        }
        draft.waits(part, for_claims);
    }
    draft.finish(stage)
}

fn for_claims(followed: &Followed) -> Option<String> {
    let Followed { context, entry, workload, .. } = followed;
    items(&entry["volumeClaimTemplates"]).iter().find_map(|wanted| {
        let (name, size) = (text(&wanted["name"]), Quantity::read(&wanted["storage"]));
        let cause =
            if !workload.after.spec.claims.iter().any(|claim| claim.name == name && claim.size == size) {
                "whose shard template has its own claim templates"
            } else if context.rules().finds_claims_by_pod && is_unmounted(followed, name) {
                "whose pods are older than that claim template and have not mounted it"
            } else {
                return following::by_name(followed);
            };
        Some(format!("for {} to grow in {}, {cause}", quoted(name), quoted(&workload.name)))
    })
}

fn is_unmounted(Followed { context, workload, .. }: &Followed, name: &str) -> bool {
    let is_claim = |volume: &Value| volume["name"] == name && volume["persistentVolumeClaim"].is_object();
    running::supplied(context, &workload.after.layout).into_iter().any(|pod| {
        let object = context.input.zip(pod.document).map(|(input, document)| input.whole_object(document));
        let volumes = object.and_then(|object| object["spec"]["volumes"].as_array());
        !context.memory.touched_pods.contains(&pod.name)
            && volumes.is_some_and(|volumes| !volumes.iter().any(is_claim))
    })
}

/// Before 1.0 the request fails at once, and later after waiting half an hour.
fn unknown(part: &Part, name: &str, place: &str) -> Refusal {
    let names: Vec<&str> = part.component.spec.claims.iter().map(|claim| &*claim.name).collect();
    let message = format!("{} has no claim template {}", part.component.title(), quoted(name));
    let help = format!("{}Its claim templates: {}.", did_you_mean(name, &names), listed(&names));
    part.refuse(Code::UNKNOWN_VOLUME, &format!("{place}.name"), message, &help)
}

/// KubeBlocks checks one claim, even if its size stays.
fn check(
    context: &Context,
    part: &Part,
    template: &ClaimTemplate,
    size: Option<Quantity>,
    place: &str,
) -> Refusal {
    let workloads = match part.component.sharding {
        Some(_) => context.shards(part.component).iter().map(|shard| shard.name.clone()).collect(),
        None => vec![context.cluster.workload_name(&part.component.name)],
    };
    let stems = workloads.iter().map(|workload| format!("{}-{workload}", template.name));
    let claim = stems
        .filter_map(|stem| context.objects.claims_with_stem(&stem, context.namespace).into_iter().next())
        .next();
    let held = claim.and_then(|claim| claim.capacity).or(template.size);
    let (title, field) = (part.component.title(), format!("{place}.storage"));
    if let Some((held, size)) = held.zip(size).filter(|(held, size)| size < held) {
        let message = format!(
            "{} of {title} holds {}, and cannot shrink to {}",
            quoted(&template.name),
            held.rounded(),
            size.rounded()
        );
        return part.refuse(
            Code::VOLUME_SHRINKS,
            &field,
            message,
            "`storage` is the new size, not a change. Ask for more than it has.",
        );
    }
    let class = context
        .objects
        .storage_class(claim.and_then(|claim| claim.class.as_deref()).or(template.class.as_deref()));
    class.filter(|class| !class.can_expand).map_or_else(Vec::new, |class| {
        let message = format!("{} of {title} is of StorageClass {}, which does not allow expansion", quoted(&template.name), quoted(&class.name));
        let help = "Set `allowVolumeExpansion: true` on the class if its driver can expand, or restore a backup into a larger Cluster.";
        part.refuse(Code::VOLUME_NOT_EXPANDABLE, &field, message, help)
    })
}
