//! Which definition governs a component.

use indexmap::IndexMap;

use super::pattern::Pattern;
use crate::api::{Component, Definition, EngineVersion, Kind, Limits, Objects};

/// The result of looking a definition up.
#[derive(Clone, Copy, Debug)]
pub enum Lookup<'a> {
    /// The component names none.
    Unnamed,
    /// None of those supplied answers to this name.
    Missing(&'a str),
    /// It has exactly the name given.
    Exact(&'a Definition),
    /// It is the best of those supplied that match a prefix or pattern.
    Matched(&'a Definition),
}

impl<'a> Lookup<'a> {
    /// The definition, if there is one.
    pub fn found(self) -> Option<&'a Definition> {
        match self {
            Lookup::Exact(definition) | Lookup::Matched(definition) => Some(definition),
            Lookup::Unnamed | Lookup::Missing(_) => None,
        }
    }

    /// The limits that it declares.
    pub fn limits(self) -> Option<Limits> {
        self.found()?.limits
    }
}

/// The ComponentDefinition of a component or of a sharding's shards.
pub fn definition_of<'a>(objects: &'a Objects, component: &'a Component) -> Lookup<'a> {
    let of_sharding = || sharding_definition_of(objects, component).found()?.component_definition.as_deref();
    let name = component.definition.as_deref().or_else(of_sharding);
    look_up(objects, Kind::ComponentDefinition, name, component.service_version.as_deref())
}

/// The ShardingDefinition of a sharding.
pub fn sharding_definition_of<'a>(objects: &'a Objects, component: &'a Component) -> Lookup<'a> {
    let name = component.sharding.as_ref().and_then(|sharding| sharding.definition.as_deref());
    look_up(objects, Kind::ShardingDefinition, name, None)
}

/// Of the definitions that answer to a name, those with the version asked for, or else the highest version,
/// and of those the name that sorts last.
fn look_up<'a>(objects: &'a Objects, kind: Kind, name: Option<&'a str>, version: Option<&str>) -> Lookup<'a> {
    let Some(name) = name else { return Lookup::Unnamed };
    if let Some(definition) = objects.definition(kind, name) {
        return Lookup::Exact(definition);
    }
    let supplied = objects.definitions(kind);
    if supplied.is_empty() {
        return Lookup::Missing(name);
    }
    let answers = matcher(name);
    let rank = |definition: &&'a Definition| {
        let offered = versions_of(objects, definition);
        let has_it = version.is_some_and(|version| offered.contains(&version));
        (has_it, offered.into_iter().filter(|_| !has_it).map(version_order).max(), &definition.name)
    };
    let candidates = supplied.iter().filter(|definition| answers(&definition.name));
    candidates.max_by_key(rank).map_or(Lookup::Missing(name), Lookup::Matched)
}

/// Whether a definition's name answers to a prefix or pattern.
fn matcher(wanted: &str) -> impl Fn(&str) -> bool {
    let pattern =
        wanted.contains(|mark| "\\.+*?()|[]{}^$".contains(mark)).then(|| Pattern::parse(wanted)).flatten();
    move |name| name.starts_with(wanted) || pattern.as_ref().is_some_and(|pattern| pattern.is_match(name))
}

pub(crate) fn answers_to(wanted: &str, name: &str) -> bool {
    matcher(wanted)(name)
}

/// What ComponentVersions offer to a definition.
pub(crate) fn offers_to<'a>(objects: &'a Objects, definition: &Definition) -> Vec<&'a EngineVersion> {
    // The same few patterns stand beside every version, and compiling one is the cost.
    let mut answers = IndexMap::new();
    let is_offered = |offer: &&'a EngineVersion| {
        offer
            .definitions
            .iter()
            .any(|wanted| *answers.entry(wanted).or_insert_with(|| matcher(wanted)(&definition.name)))
    };
    objects.engine_versions().iter().filter(is_offered).collect()
}

/// The engine versions that a definition can run.
pub(crate) fn versions_of<'a>(objects: &'a Objects, definition: &'a Definition) -> Vec<&'a str> {
    let offered = offers_to(objects, definition).into_iter().map(|offer| &*offer.version);
    offered.chain(definition.service_version.as_deref()).filter(|version| !version.is_empty()).collect()
}

/// Sorts versions as semantic versioning does: by their numbers, with a preview before its release.
pub(crate) fn version_order(version: &str) -> (Vec<u64>, bool, Vec<u64>) {
    let numbers = |text: &str| {
        text.split(|mark: char| !mark.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
    };
    let version = version.split('+').next().unwrap_or(version);
    let (release, preview) = version.split_once('-').unwrap_or((version, ""));
    (numbers(release), preview.is_empty(), numbers(preview))
}
