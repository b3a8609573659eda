//! Which definition governs a component.

use super::pattern::Pattern;
use crate::api::{Component, Definition, Kind, Limits, Objects};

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

fn look_up<'a>(objects: &'a Objects, kind: Kind, name: Option<&'a str>, version: Option<&str>) -> Lookup<'a> {
    let Some(name) = name else { return Lookup::Unnamed };
    if let Some(definition) = objects.definition(kind, name) {
        return Lookup::Exact(definition);
    }
    let supplied = objects.definitions(kind);
    let is_pattern = !supplied.is_empty() && name.contains(|mark| "\\.+*?()|[]{}^$".contains(mark));
    let pattern = is_pattern.then(|| Pattern::parse(name)).flatten();
    let matches = |definition: &&Definition| {
        definition.name.starts_with(name)
            || pattern.as_ref().is_some_and(|pattern| pattern.is_match(&definition.name))
    };
    // The one with the engine version asked for, else the newest.
    let rank = |definition: &&'a Definition| {
        let provided = definition.service_version.as_deref();
        (
            version.is_some() && provided == version,
            numbers(provided.unwrap_or_default()),
            numbers(&definition.name),
            &definition.name,
        )
    };
    supplied.iter().filter(matches).max_by_key(rank).map_or(Lookup::Missing(name), Lookup::Matched)
}

fn numbers(text: &str) -> Vec<u64> {
    text.split(|mark: char| !mark.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
}
