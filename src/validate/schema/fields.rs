//! Which of an object's fields a release has, and what becomes of the others.

use serde_json::Value;

use super::releases::{ALL, Releases, release_names};
use super::rule::{Rule, Shape};
use super::walk::whole;
use crate::api::{Faults, Field};
use crate::diagnostic::Code;
use crate::diagnostic::wording::did_you_mean;

/// Enough to fix an object by, and a bound on the search for near names.
const MOST_UNKNOWN_FIELDS: usize = 100;

/// A field of an object, or an item of a list.
pub(super) struct Place<'a> {
    pub(super) field: &'a Field<'a, 'a>,
    /// `None` if the releases lack it.
    rule: Option<&'static Rule>,
    key: &'a str,
    parent: &'a Rule,
}

impl Place<'_> {
    /// The releases that have a field of this name here.
    pub(super) fn exists_in(&self) -> Releases {
        self.spellings(ALL).fold(0, |releases, rule| releases | rule.exists_in)
    }

    fn spellings(&self, releases: Releases) -> impl Iterator<Item = &'static Rule> {
        self.parent.fields(releases).filter(|(key, _)| *key == self.key).map(|(_, rule)| rule)
    }

    pub(super) fn is_pruned(&self) -> bool {
        self.rule.is_none() && !self.parent.is_open
    }

    /// Whether pruning it takes away something that another release would have acted on.
    pub(super) fn is_lost(&self) -> bool {
        let says_nothing = match self.field.value() {
            Value::Null | Value::Bool(false) => true,
            Value::Array(items) => items.is_empty(),
            Value::Object(fields) => fields.is_empty(),
            _ => false,
        };
        self.is_pruned() && !says_nothing && self.exists_in() != 0
    }

    /// Whether it was written for another of these releases, which has it, or has it as the mapping or
    /// plain value that it is.
    fn is_meant_for(&self, others: Releases) -> bool {
        let fits = |rule: &Rule| matches!(rule.shape, Shape::Mapping(_)) == self.field.value().is_object();
        match self.rule {
            Some(rule) => self.field.is_set() && !fits(rule) && self.spellings(others).any(fits),
            None => {
                let is_empty_list = self.field.value().as_array().is_some_and(Vec::is_empty);
                self.exists_in() & others != 0 && !is_empty_list
            }
        }
    }
}

/// Visits every field and item, but nothing inside a field that the releases lack.
pub(super) fn visit(field: &Field, parent: &Rule, releases: Releases, visitor: &mut dyn FnMut(&Place)) {
    let mut enter = |field: &Field, key, rule: Option<&'static Rule>| {
        visitor(&Place { field, rule, key, parent });
        if let Some(rule) = rule {
            visit(field, rule, releases, visitor);
        }
    };
    match (parent.shape, field.value()) {
        (Shape::List { item, .. }, Value::Array(_)) => {
            field.items().for_each(|field| enter(&field, "", Some(item)))
        }
        (Shape::Mapping(_), Value::Object(_)) => {
            field.entries().for_each(|(key, field)| enter(&field, key, parent.field(key, releases)));
        }
        _ => {}
    }
}

/// How many of the object's fields were written for one of `others`, and not for `release`.
pub(super) fn count_foreign(object: &Value, rule: &Rule, release: Releases, others: Releases) -> usize {
    let mut count = 0;
    visit(&Faults::default().root(object), rule, release, &mut |place| {
        count += usize::from(place.is_meant_for(others));
    });
    count
}

/// Removes the fields that the release lacks, as its API server does.
pub(super) fn prune(value: &mut Value, rule: &Rule, release: Releases) {
    match (rule.shape, value) {
        (Shape::List { item, .. }, Value::Array(items)) => {
            items.iter_mut().for_each(|value| prune(value, item, release));
        }
        (Shape::Mapping(_), Value::Object(fields)) => fields.retain(|key, value| {
            rule.field(key, release).inspect(|rule| prune(value, rule, release)).is_some() || rule.is_open
        }),
        _ => {}
    }
}

/// Reports what the API server lets through but the operator cannot use: fields that none of `releases`
/// has, and numbers that are too large for it. `judged` are those that the object is held against at all.
pub(super) fn check_usable(root: &Field, rule: &Rule, releases: Releases, judged: Releases) {
    let mut room = MOST_UNKNOWN_FIELDS;
    visit(root, rule, releases, &mut |place| {
        check_size(place);
        if place.rule.is_none() && room > 0 {
            room -= 1;
            report_unknown(place, if place.exists_in() & judged == 0 { judged } else { releases });
        }
    });
}

pub(super) fn check_size(place: &Place) {
    if let Some(Rule { shape: Shape::Integer { is_long: false, .. }, .. }) = place.rule
        && let Some(number) = whole(place.field.value()).filter(|number| i32::try_from(*number).is_err())
    {
        let help = "Use at most 2147483647. The API server stores more, but KubeBlocks cannot read it back.";
        place.field.report(
            Code::INTEGER_OVERFLOW,
            &format!("is {number}, which does not fit in 32 bits"),
            help,
        );
    }
}

fn report_unknown(place: &Place, releases: Releases) {
    let hint = match place.exists_in() {
        0 => did_you_mean(place.key, place.parent.fields(releases).map(|(known, _)| known)),
        others => format!("It belongs to KubeBlocks {}. ", release_names(others)),
    };
    let help = format!("{hint}kubectl refuses unknown fields by default, and other clients drop them.");
    let problem = format!("is not a field in KubeBlocks {}, so it has no effect", release_names(releases));
    place.field.report(Code::UNKNOWN_FIELD, &problem, &help);
}
