//! A component before and after a change, and what is done to it besides.

use serde_json::Value;

use crate::api::Component;
use crate::plan::{Fate, Switchover};

/// It is absent on one side if it is added or removed.
#[derive(Clone, Copy)]
pub(in crate::plan) struct Transition<'a> {
    pub before: Option<&'a Component>,
    pub after: Option<&'a Component>,
    /// The later of the two.
    pub latest: &'a Component,
    /// The Cluster's object before and after, where more than counts can differ.
    pub objects: Option<[&'a Value; 2]>,
    pub action: Option<&'a Action>,
}

/// What is done to a component that its spec does not show.
#[derive(Clone, PartialEq)]
pub(in crate::plan) enum Action {
    /// Every pod is made anew.
    Restart,
    /// These pods are made anew, with new claims.
    Rebuild(Vec<String>),
    /// The pods that come are up before those that they replace go.
    Replace,
    Switchover(Switchover),
    /// The whole Cluster goes, and perhaps leaves its claims.
    DeleteCluster {
        keeps_claims: bool,
    },
}

impl<'a> Transition<'a> {
    pub fn kept(before: &'a Component, after: &'a Component) -> Self {
        Self { before: Some(before), after: Some(after), latest: after, objects: None, action: None }
    }

    pub fn created(after: &'a Component) -> Self {
        Self { before: None, ..Self::kept(after, after) }
    }

    pub fn deleted(before: &'a Component) -> Self {
        Self { after: None, ..Self::kept(before, before) }
    }

    pub fn both(&self) -> Option<(&'a Component, &'a Component)> {
        self.before.zip(self.after)
    }

    pub fn fate(&self) -> Fate {
        fate(self.before.is_some(), self.after.is_some())
    }

    /// Whether the component is stopped before, and after.
    pub fn stopped(&self) -> (bool, bool) {
        let is_stopped =
            |component: Option<&Component>| component.is_some_and(|component| component.is_stopped);
        (is_stopped(self.before), is_stopped(self.after))
    }

    pub fn rebuilds(&self) -> bool {
        matches!(self.action, Some(Action::Rebuild(_) | Action::Replace))
    }

    /// Whether anything that a request can write differs.
    pub fn changes_spec(&self) -> bool {
        self.both().is_none_or(|(before, after)| before != after)
    }
}

pub(super) fn fate(is_there_before: bool, is_there_after: bool) -> Fate {
    match (is_there_before, is_there_after) {
        (false, _) => Fate::Created,
        (_, false) => Fate::Deleted,
        _ => Fate::Kept,
    }
}
