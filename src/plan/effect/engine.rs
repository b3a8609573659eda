//! Which definition and version of the engine a pod runs, and what it takes to run another.

use serde_json::Value;

use super::causes::{Cause, Layers, Takes};
use crate::api::{Component, Definition, Kind};
use crate::diagnostic::Code;
use crate::diagnostic::wording::quoted;
use crate::input::is_redacted;
use crate::plan::context::Context;
use crate::validate::{answers_to, offers_to, version_order, versions_of};

/// What a component's `componentDef` and `serviceVersion` come to.
pub(in crate::plan) struct Engine<'e> {
    pub definition: Option<&'e Definition>,
    /// The one asked for, or else the highest on offer, if that is known.
    pub version: Option<&'e str>,
}

impl<'e> Engine<'e> {
    pub fn of(context: &Context<'e>, component: &'e Component) -> Self {
        let definition = context.definition(component);
        let asked = component.service_version.as_deref().filter(|version| !version.is_empty());
        let highest =
            || Self::offered(context, definition?)?.into_iter().max_by_key(|version| version_order(version));
        Self { definition, version: asked.or_else(highest) }
    }

    /// The engine before a change. A version that is not on offer was never applied.
    pub fn running(context: &Context<'e>, component: &'e Component) -> Self {
        let asked = Self::of(context, component);
        let offered = asked.definition.and_then(|definition| Self::offered(context, definition));
        if offered.zip(asked.version).is_none_or(|(offered, version)| offered.contains(&version)) {
            return asked;
        }
        let handed = context.objects.handed(&context.cluster.meta.name, &component.name, context.namespace);
        Self { version: handed.first().and_then(|handed| handed.version.as_deref()), ..asked }
    }

    /// Every version that a definition can run, if the ComponentVersions are known.
    pub fn offered(context: &Context<'e>, definition: &'e Definition) -> Option<Vec<&'e str>> {
        let is_known =
            context.knows_all(Kind::ComponentVersion) || !offers_to(context.objects, definition).is_empty();
        is_known.then(|| versions_of(context.objects, definition))
    }

    /// Where the images come from, if that is known.
    pub(super) fn images(&self, context: &Context<'e>) -> Option<(Vec<&'e Value>, &'e [String])> {
        let definition = self.definition.filter(|definition| definition.behaviour.pod_digest.is_some())?;
        let offers = offers_to(context.objects, definition)
            .into_iter()
            .filter(|offer| Some(&*offer.version) == self.version);
        let offered: Vec<_> = offers.map(|offer| &offer.images).collect();
        let overrides_all = offered
            .iter()
            .filter_map(|images| images.as_object())
            .any(|images| images.len() >= definition.behaviour.images.len());
        let own = if overrides_all { &[] } else { &definition.behaviour.images[..] };
        let is_known = offered.iter().all(|images| images.is_object())
            && (!offered.is_empty() || self.version == definition.service_version.as_deref());
        is_known.then_some((offered, own))
    }
}

pub(super) fn causes(context: &Context, before: Layers, after: Layers) -> Vec<Cause> {
    let [before, after] = [before, after].map(|side| without_void_pin(context, side));
    let [had, has] = [before, after].map(|side| overridden(side.view, side.shard_template));
    let of_workload = compare(context, &had, &has);
    if !is_pinned(&before) && !is_pinned(&after) {
        return Vec::from_iter(of_workload);
    }
    // A template supplies only images, and an `image` only that of the first container.
    let has_sidecars =
        context.definition(&has).is_some_and(|definition| definition.behaviour.images.len() > 1);
    let is_spared = !has_sidecars || after.template["image"].is_null();
    let of_workload = of_workload.map(|(field, takes)| {
        (field, if takes == Takes::Image && is_spared { Takes::Metadata } else { takes })
    });
    let own = if before.template["image"] != after.template["image"] {
        Some(("image", Takes::Image))
    } else if after.template["image"].is_null() {
        let [had, has] =
            [(&had, before), (&has, after)].map(|(component, side)| overridden(component, side.template));
        compare(context, &had, &has).map(|(field, takes)| (field, takes.min(Takes::Image)))
    } else {
        None
    };
    of_workload.into_iter().chain(own).collect()
}

fn is_pinned(side: &Layers) -> bool {
    ["compDef", "serviceVersion", "image"].iter().any(|key| !side.template[key].is_null())
}

/// An instance template's version overrides only the images that differ from its definition's own. Where none does,
/// the pods follow their component.
fn without_void_pin<'v>(context: &Context, mut side: Layers<'v>) -> Layers<'v> {
    if !is_pinned(&side) || !side.template["image"].is_null() {
        return side;
    }
    let pod = of_pod(side);
    let engine = Engine::of(context, &pod);
    let is_void = engine.definition.zip(engine.images(context)).is_some_and(|(definition, (offered, _))| {
        let mut images = offered.iter().filter_map(|images| images.as_object()).flatten();
        !offered.is_empty()
            && images.all(|(_, image)| definition.behaviour.images.iter().any(|own| image == own))
    });
    if is_void {
        side.template = &Value::Null;
    }
    side
}

/// The component as one of its pods has it.
pub(super) fn of_pod(side: Layers) -> Component {
    overridden(&overridden(side.view, side.shard_template), side.template)
}

impl Layers<'_> {
    /// Whether a template holds the pod to other images than its component's.
    pub fn has_own_images(self, context: &Context) -> bool {
        let difference = || {
            compare(context, &of_pod(without_void_pin(context, self)), &overridden(self.view, &Value::Null))
        };
        !self.template["image"].is_null() || difference().is_some_and(|(_, takes)| takes >= Takes::Image)
    }
}

/// The component with a template's `compDef` and `serviceVersion`, which come as a pair.
fn overridden(component: &Component, template: &Value) -> Component {
    let [definition, version] =
        ["compDef", "serviceVersion"].map(|key| template[key].as_str().map(str::to_owned));
    let mut engine = Component {
        name: component.name.clone(),
        sharding: component.sharding.clone(),
        ..Component::default()
    };
    let is_overridden = definition.is_some() || version.is_some();
    engine.definition = definition.or_else(|| component.definition.clone());
    engine.service_version = if is_overridden { version } else { component.service_version.clone() };
    engine
}

fn compare(context: &Context, before: &Component, after: &Component) -> Option<Cause> {
    if (&before.definition, &before.service_version) == (&after.definition, &after.service_version) {
        return None;
    }
    let (had, has) = (Engine::running(context, before), Engine::of(context, after));
    let doubt = |what: &str, needs: &str| {
        let check = format!("whether {} moves to a newer {what} (needs {needs})", quoted(&after.name));
        context.doubt(check, &[Code::RESTARTS_PODS]);
    };
    let has_other_definition = match (had.definition, has.definition, &before.definition, &after.definition) {
        (Some(had), Some(has), ..) => had.name != has.name,
        (.., had, has) if had == has => false,
        (.., Some(had), Some(has)) if !answers_to(has, had) => true,
        _ => {
            doubt("definition", "the ComponentDefinitions");
            false
        }
    };
    let has_other_version = had.version != has.version && has.version.is_some();
    if has.version.is_none() && had.version.is_some() {
        doubt("version, now that it names none", "its ComponentVersion");
    }
    // A version alone can move a component to another definition.
    let field = if has_other_definition && before.definition != after.definition {
        "componentDef"
    } else {
        "serviceVersion"
    };
    let [had_digest, has_digest] =
        [&had, &has].map(|engine| engine.definition.and_then(|found| found.behaviour.pod_digest));
    if (has_other_definition || has_other_version) && had_digest.is_none() && is_redacted(context.object) {
        let check = format!(
            "how much the pods of {} change (the snapshot hides their containers)",
            quoted(&after.name)
        );
        context.doubt(check, &[]);
    }
    if has_other_definition && (had_digest.is_none() || had_digest != has_digest) {
        Some((field, Takes::NewPod))
    } else if !has_other_definition && !has_other_version {
        None
    } else if had.images(context).is_some_and(|images| Some(images) == has.images(context)) {
        Some((field, Takes::Metadata))
    } else {
        Some((field, Takes::Image))
    }
}
