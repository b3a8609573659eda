//! What the requests that are no scale share: they name components, and write to a copy of the Cluster.

use serde_json::{Map, Value};

use super::following::{self, Wait};
use super::revision::{self, Asked, Version};
use super::{Request, RequestType, Stage, turn};
use crate::api::{Cluster, Component, component_spec_mut, items, text};
use crate::diagnostic::wording::{did_you_mean, joined, quoted};
use crate::diagnostic::{Code, Diagnostic};
use crate::plan::assess::Accepted;
use crate::plan::context::{Context, Refusal, errors_in, refuse_if_any};
use crate::plan::effect::Action;
use crate::plan::hazards::Origin;

/// One entry of a request, and the component that it names.
pub(super) struct Part<'a> {
    pub entry: &'a Value,
    pub path: String,
    pub component: &'a Component,
}

pub(super) struct Draft<'a> {
    pub context: &'a Context<'a>,
    pub request: Request<'a>,
    object: Value,
    asked: Asked,
    found: Vec<Diagnostic>,
    waits: Vec<(Part<'a>, Wait)>,
}

impl<'a> Draft<'a> {
    pub fn new(context: &'a Context<'a>, request: Request<'a>) -> Self {
        let object = context.object.clone();
        Self { context, request, object, asked: Asked::new(), found: Vec::new(), waits: Vec::new() }
    }

    /// The entries of the request's own list, each with its path.
    pub fn entries(&self) -> Vec<(&'a Value, String)> {
        let list = self.request.view.list_path();
        let entries = self.request.view.list_of(self.request.object);
        items(entries).iter().enumerate().map(|(index, entry)| (entry, format!("{list}[{index}]"))).collect()
    }

    /// Refuses a request that names no component, or one that the Cluster lacks.
    pub fn parts(&self) -> Result<Vec<Part<'a>>, Refusal> {
        let part = |(entry, path): (&'a Value, String)| self.part(entry, path, text(&entry["componentName"]));
        let parts = self.entries().into_iter().map(part).collect::<Result<Vec<_>, _>>()?;
        self.require_any(parts)
    }

    pub fn require_any(&self, parts: Vec<Part<'a>>) -> Result<Vec<Part<'a>>, Refusal> {
        let list = self.request.view.list_path();
        let empty = || {
            Diagnostic::new(
                Code::EMPTY_REQUEST,
                format!("`{list}` names no component"),
                "Add an entry with a `componentName`.",
            )
        };
        if parts.is_empty() { Err(vec![empty().at(None, list.as_str())]) } else { Ok(parts) }
    }

    pub fn part(&self, entry: &'a Value, path: String, name: &str) -> Result<Part<'a>, Refusal> {
        let Some(component) = self.context.cluster.component(name) else {
            return Err(vec![
                unknown_component(self.context.cluster, name).at(None, path + ".componentName"),
            ]);
        };
        refuse_if_any(errors_in(&component.faults))?;
        self.context.budget.spend_on(component)?;
        Ok(Part { entry, path, component })
    }

    /// The component's spec, or the sharding's template, to write to.
    pub fn spec(&mut self, part: &Part) -> Option<&mut Map<String, Value>> {
        self.asked.entry(part.component.name.clone()).or_insert((part.path.clone(), None));
        component_spec_mut(&mut self.object, &part.component.name)
    }

    pub fn act(&mut self, part: &Part, action: Action) {
        self.asked.insert(part.component.name.clone(), (part.path.clone(), Some(action)));
    }

    pub fn warn(&mut self, warning: Diagnostic) {
        self.found.push(warning);
    }

    pub fn hangs(&mut self, part: &Part, message: String, help: &str) {
        self.warn(Diagnostic::new(Code::MAY_NEVER_FINISH, message, help).at(None, part.path.as_str()));
    }

    /// A request that follows pods or claims waits in vain for those of a stopped component.
    pub fn needs_running(&mut self, part: &Part) {
        if part.component.is_stopped {
            let message =
                format!("{} is stopped, so the request waits for it to be started", part.component.title());
            self.hangs(part, message, "Start it first, or edit the Cluster instead.");
        }
    }

    /// Says what the request waits for, once it has written its change.
    pub fn waits(&mut self, part: Part<'a>, wait: Wait) {
        self.waits.push((part, wait));
    }

    pub fn finish(mut self, stage: Stage) -> Result<Accepted, Refusal> {
        let view = self.request.view;
        let origin = if stage == Stage::Admitted { Origin::Rollback(view) } else { Origin::Request(view) };
        let aborts = if stage == Stage::Unsent { self.aborted() } else { Vec::new() };
        let cluster = Cluster::read(&self.object, self.context.cluster.meta.document);
        for (part, wait) in &self.waits {
            self.found.extend(following::stall(self.context, (&cluster, &self.object), part, *wait));
        }
        let version = Version { cluster, object: self.object, written: None, dropped: &[] };
        let mut accepted = revision::plan(self.context, origin, version, &self.asked)?;
        accepted.diagnostics.extend(self.found);
        Ok(Accepted { aborts, ..accepted })
    }

    /// The queued requests that it is forced past and takes the place of.
    fn aborted(&self) -> Vec<String> {
        let (context, view) = (self.context, self.request.view);
        let is_aborted = |name: &&String| {
            let earlier = context.objects.stored_request(name, context.namespace);
            earlier.is_some_and(|earlier| {
                let overlaps = earlier.components.is_empty()
                    || earlier.components.iter().any(|name| self.asked.contains_key(name));
                overlaps
                    && earlier.phase.is_some_and(|phase| !phase.is_terminal())
                    && !context.memory.ended_requests.contains(*name)
            })
        };
        let queued = turn::queue_ahead(context, view)
            .iter()
            .filter(|entry| RequestType::of(view).aborts.contains(&&*entry.request_type));
        queued.map(|entry| &entry.name).filter(is_aborted).cloned().collect()
    }
}

impl Part<'_> {
    /// A refusal that points at a field of the entry.
    pub fn refuse(&self, code: Code, field: &str, message: String, help: &str) -> Refusal {
        vec![Diagnostic::new(code, message, help).at(None, [&self.path, field].concat())]
    }
}

pub(super) fn unknown_component(cluster: &Cluster, name: &str) -> Diagnostic {
    let names: Vec<&str> =
        cluster.components().iter().take(200).map(|component| component.name.as_str()).collect();
    let message =
        format!("Cluster {} has no component or sharding {}", quoted(&cluster.meta.name), quoted(name));
    let all = joined(names.iter().map(|name| quoted(name)), cluster.components().len());
    Diagnostic::new(Code::UNKNOWN_COMPONENT, message, format!("{}It has {all}.", did_you_mean(name, &names)))
}

/// The item of that name in one of a spec's lists.
pub(super) fn named_item<'s>(
    spec: &'s mut Map<String, Value>,
    list: &str,
    name: &Value,
) -> Option<&'s mut Value> {
    spec.get_mut(list)?.as_array_mut()?.iter_mut().find(|item| item["name"] == *name && item.is_object())
}
