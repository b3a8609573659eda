//! The vocabulary of the rule tables: what a field may hold, in which releases.

use std::borrow::Cow;

use serde_json::Value;

use super::pattern::Pattern;
use super::releases::{ALL, Releases};
use crate::api::Field;

pub(super) type Fields = &'static [(&'static str, &'static Rule)];

#[derive(Clone, Copy)]
pub(super) enum Shape {
    Anything,
    Flag,
    Integer {
        is_long: bool,
        least: Option<i16>,
        most: Option<u16>,
    },
    Text {
        pattern: Pattern,
        longest: Option<u16>,
    },
    Choice(&'static [&'static str]),
    Quantity,
    IntegerOrText,
    /// With `keys`, no two items agree in all those fields; with no fields named, in their value.
    List {
        item: &'static Rule,
        fewest: u8,
        most: Option<u16>,
        keys: Option<&'static [&'static str]>,
    },
    Map(&'static Rule),
    Mapping(Fields),
}

/// One field. Where releases disagree on its shape, a table lists it once for each.
#[derive(Clone, Copy)]
pub(super) struct Rule {
    pub(super) shape: Shape,
    pub(super) exists_in: Releases,
    required_in: Releases,
    /// Where an update cannot change it. As in the API server, adding or removing it is no change.
    pub(super) immutable_in: Releases,
    pub(super) unremovable_in: Releases,
    pub(super) unaddable_in: Releases,
    /// Whether the API server keeps its unknown fields, which then count as changes.
    pub(super) is_open: bool,
    default: Option<&'static str>,
    /// A rule over several of its fields.
    pub(super) also: Option<fn(&Field, Releases)>,
}

/// The rule of a mapping with these fields.
macro_rules! mapping {
    ($($key:ident: $rule:expr),* $(,)?) => {
        const { Rule::of(Shape::Mapping(const { &[$((stringify!($key), &const { $rule })),*] })) }
    };
}
pub(super) use mapping;

pub(super) const ANYTHING: Rule = Rule::of(Shape::Anything);
pub(super) const FLAG: Rule = Rule::of(Shape::Flag);
pub(super) const OFF: Rule = FLAG.default("false");
pub(super) const INTEGER: Rule = Rule::of(Shape::Integer { is_long: false, least: None, most: None });
pub(super) const COUNT: Rule = Rule::of(Shape::Integer { is_long: false, least: Some(0), most: None });
pub(super) const LONG: Rule = Rule::of(Shape::Integer { is_long: true, least: None, most: None });
pub(super) const LONG_COUNT: Rule = Rule::of(Shape::Integer { is_long: true, least: Some(0), most: None });
pub(super) const TEXT: Rule = Rule::of(Shape::Text { pattern: Pattern::Any, longest: None });
/// Text that has to be there.
pub(super) const NEEDED: Rule = TEXT.required();
pub(super) const TEXTS: Rule = list(&TEXT);
pub(super) const TEXT_SET: Rule = keyed(&TEXT, &[]);
pub(super) const TEXT_MAP: Rule = Rule::of(Shape::Map(&TEXT));
pub(super) const QUANTITY: Rule = Rule::of(Shape::Quantity);
pub(super) const INTEGER_OR_TEXT: Rule = Rule::of(Shape::IntegerOrText);

pub(super) const fn between(least: i16, most: u16) -> Rule {
    Rule::of(Shape::Integer { is_long: false, least: Some(least), most: Some(most) })
}

pub(super) const fn up_to(longest: u16) -> Rule {
    matching(Pattern::Any, longest)
}

pub(super) const fn matching(pattern: Pattern, longest: u16) -> Rule {
    Rule::of(Shape::Text { pattern, longest: Some(longest) })
}

pub(super) const fn one_of(choices: &'static [&'static str]) -> Rule {
    Rule::of(Shape::Choice(choices))
}

pub(super) const fn list(item: &'static Rule) -> Rule {
    Rule::of(Shape::List { item, fewest: 0, most: None, keys: None })
}

pub(super) const fn keyed(item: &'static Rule, keys: &'static [&'static str]) -> Rule {
    Rule::of(Shape::List { item, fewest: 0, most: None, keys: Some(keys) })
}

pub(super) const fn by_name(item: &'static Rule) -> Rule {
    keyed(item, &["name"])
}

impl Rule {
    pub(super) const fn of(shape: Shape) -> Self {
        Self {
            shape,
            exists_in: ALL,
            required_in: 0,
            immutable_in: 0,
            unremovable_in: 0,
            unaddable_in: 0,
            is_open: false,
            default: None,
            also: None,
        }
    }

    pub(super) const fn only(self, exists_in: Releases) -> Self {
        Self { exists_in, ..self }
    }

    pub(super) const fn required(self) -> Self {
        self.required_in(ALL)
    }

    pub(super) const fn required_in(self, required_in: Releases) -> Self {
        Self { required_in, ..self }
    }

    pub(super) const fn immutable(self) -> Self {
        self.immutable_in(ALL)
    }

    pub(super) const fn immutable_in(self, immutable_in: Releases) -> Self {
        Self { immutable_in, ..self }
    }

    pub(super) const fn unremovable(self) -> Self {
        Self { unremovable_in: ALL, ..self }
    }

    pub(super) const fn unaddable(self) -> Self {
        Self { unaddable_in: ALL, ..self }
    }

    pub(super) const fn open(self) -> Self {
        Self { is_open: true, ..self }
    }

    pub(super) const fn default(self, default: &'static str) -> Self {
        Self { default: Some(default), ..self }
    }

    pub(super) const fn also(self, check: fn(&Field, Releases)) -> Self {
        Self { also: Some(check), ..self }
    }

    pub(super) const fn not_empty(mut self) -> Self {
        if let Shape::List { fewest, .. } = &mut self.shape {
            *fewest = 1;
        }
        self
    }

    pub(super) const fn at_most(mut self, items: u16) -> Self {
        if let Shape::List { most, .. } = &mut self.shape {
            *most = Some(items);
        }
        self
    }

    /// The fields of a mapping that any of these releases has.
    pub(super) fn fields(&self, releases: Releases) -> impl Iterator<Item = (&'static str, &'static Rule)> {
        let fields = if let Shape::Mapping(fields) = self.shape { fields } else { &[] };
        fields.iter().copied().filter(move |(_, rule)| rule.exists_in & releases != 0)
    }

    /// The rule of one of them, as the last of these releases has it.
    pub(super) fn field(&self, key: &str, releases: Releases) -> Option<&'static Rule> {
        let Shape::Mapping(fields) = self.shape else { return None };
        fields
            .iter()
            .rfind(|(known, rule)| *known == key && rule.exists_in & releases != 0)
            .map(|(_, rule)| *rule)
    }

    /// A value, or the default in place of null.
    pub(super) fn or_default<'v>(&self, value: &'v Value) -> Cow<'v, Value> {
        value.is_null().then(|| self.default_value()).flatten().map_or(Cow::Borrowed(value), Cow::Owned)
    }

    pub(super) fn is_needed_in(&self, release: Releases) -> bool {
        self.required_in & release != 0 && self.default.is_none()
    }

    /// Fills in defaults as the API server does: only inside mappings that are there.
    pub(super) fn apply_defaults(&self, value: &mut Value, release: Releases) {
        match (self.shape, value) {
            (Shape::List { item, .. }, Value::Array(items)) => {
                items.iter_mut().for_each(|value| item.apply_defaults(value, release));
            }
            (Shape::Mapping(_), Value::Object(values)) => {
                for (key, rule) in self.fields(release) {
                    match values.get_mut(key).filter(|value| !value.is_null()) {
                        Some(value) => rule.apply_defaults(value, release),
                        None => values.extend(rule.default_value().map(|value| (key.to_owned(), value))),
                    }
                }
            }
            _ => {}
        }
    }

    pub(super) fn default_value(&self) -> Option<Value> {
        let default = self.default?;
        Some(match self.shape {
            Shape::Flag => (default == "true").into(),
            Shape::Integer { .. } => default.parse::<i64>().ok()?.into(),
            _ => default.into(),
        })
    }
}
