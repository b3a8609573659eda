//! The quick reading of ordinary text, such as kubectl and Helm print. It builds only what `lean` keeps, and
//! leaves positions until one is asked for.
//!
//! It never reports anything. At a fault, a repeated key, an alias or whatever else is unusual it gives up, and
//! the full reader in `yaml` takes the file.

mod events;

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt;

use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use self::events::Events;
use super::breaks::OldBreak;
use super::passage::Passage;
use super::redact::Sieve;
use super::{MAX_NODES, inherit_type, lean, list_type, scalar, weight_of};
use crate::api::text;

/// YAML's limit, and more than any field has.
const LONGEST_KEY: usize = 1024;

pub(super) enum Skimmed {
    /// The objects, with lists opened, and how many keys and values they hold.
    Objects(Vec<(Value, Passage)>, usize),
    TooLarge,
    Unusual,
}

/// `nodes` is how many keys and values the input holds already. `on_progress` is told the bytes read so far.
pub(super) fn skim(text: &str, nodes: usize, on_progress: &dyn Fn(usize)) -> Skimmed {
    let (cursor, is_json) = (Cell::new(0), text.trim_start().starts_with(['{', '[']));
    let mut skimmer = Skimmer {
        text,
        cursor: (!is_json).then_some(&cursor),
        on_progress,
        keys: Vec::new(),
        objects: Vec::new(),
        last: Passage::default(),
        nodes,
    };
    let has_lone_return =
        memchr::memchr_iter(b'\r', text.as_bytes()).any(|at| !text[at + 1..].starts_with('\n'));
    let is_read = !has_lone_return && if is_json { skimmer.read_json() } else { skimmer.read_yaml(&cursor) };
    match skimmer.nodes {
        held if held > MAX_NODES => Skimmed::TooLarge,
        held if is_read && !skimmer.objects.is_empty() => Skimmed::Objects(skimmer.objects, held - nodes),
        _ => Skimmed::Unusual,
    }
}

struct Skimmer<'t> {
    text: &'t str,
    /// In YAML, where the last mapping began or ended.
    cursor: Option<&'t Cell<usize>>,
    on_progress: &'t dyn Fn(usize),
    /// Those of every mapping that is open.
    keys: Vec<Cow<'t, str>>,
    objects: Vec<(Value, Passage)>,
    /// That of the latest object, from which the next one's line is counted.
    last: Passage,
    nodes: usize,
}

/// What a value is to the reader.
#[derive(Clone, Copy)]
enum Part {
    /// An object, or a list of them.
    Document,
    /// The same after other JSON, which only braces can follow.
    Sequel,
    Items,
    Item,
    /// A field to keep, whole or in part.
    Kept(Option<&'static Sieve>),
    Unread,
}

#[derive(Deserialize)]
#[serde(transparent)]
struct Key<'t>(#[serde(borrow)] Cow<'t, str>);

struct Reader<'s, 't>(&'s mut Skimmer<'t>, Part);

fn unusual<T, E: Error>() -> Result<T, E> {
    Err(E::custom("unusual"))
}

impl<'t> Skimmer<'t> {
    fn read_json(&mut self) -> bool {
        let mut json = serde_json::Deserializer::from_str(self.text);
        // Further objects may follow, as `jq` prints them.
        let mut part = Part::Document;
        while Reader(self, part).deserialize(&mut json).is_ok() {
            if json.end().is_ok() {
                return true;
            }
            part = Part::Sequel;
        }
        false
    }

    fn read_yaml(&mut self, cursor: &'t Cell<usize>) -> bool {
        let mut events = Events::new(self.text, cursor);
        let mut read = || {
            while events.start_document()? {
                Reader(self, Part::Document).deserialize(&mut events)?;
            }
            Ok::<_, events::Error>(())
        };
        read().is_ok() && OldBreak::all_in(self.text).is_empty()
    }

    fn count<E: Error>(&mut self, nodes: usize) -> Result<(), E> {
        self.nodes += nodes;
        if self.nodes > MAX_NODES { unusual() } else { Ok(()) }
    }

    /// Reads a mapping. `part_of` says what a key's value is, given the fields so far.
    fn read_fields<A: MapAccess<'t>>(
        &mut self,
        mut source: A,
        mut part_of: impl FnMut(&str, &[(String, Value)]) -> Part,
    ) -> Result<Value, A::Error> {
        let (outer_keys, mut fields) = (self.keys.len(), Vec::new());
        while let Some(Key(key)) = source.next_key()? {
            if key.len() >= LONGEST_KEY {
                return unusual();
            }
            let part = part_of(&key, &fields);
            let value = source.next_value_seed(Reader(self, part))?;
            if !matches!(part, Part::Unread) {
                self.count(2)?;
                fields.push((key.to_string(), value));
            }
            self.keys.push(key);
        }
        let keys = &mut self.keys[outer_keys..];
        keys.sort_unstable();
        if keys.windows(2).any(|pair| pair[0] == pair[1]) {
            return unusual();
        }
        self.keys.truncate(outer_keys);
        Ok(fields.into_iter().collect())
    }

    /// Adds an object, or the items of a list. Fields that come before its type are read whole.
    fn read_object<A: MapAccess<'t>>(&mut self, source: A, may_be_list: bool) -> Result<(), A::Error> {
        let (whole_text, earlier, nodes) = (self.text, self.objects.len(), self.nodes);
        let (mut start, mut sieve, mut is_first) = (self.cursor.map(Cell::get), None, true);
        let mut object = self.read_fields(source, |key, fields| {
            if std::mem::take(&mut is_first) {
                start = start.or_else(|| brace_before(key, whole_text));
            }
            let named =
                |name: &str| fields.iter().find(|(key, _)| key == name).map_or("", |(_, value)| text(value));
            // Only the first few fields are searched, so that a huge mapping stays quick.
            if sieve.is_none() && fields.len() < 8 {
                sieve = lean::sieve_for(named("apiVersion"), named("kind"));
            }
            if key == "items" { Part::Items } else { Part::within(sieve, key) }
        })?;
        if object.get("items").is_some() {
            let Some(inherited) = list_type(&object).filter(|_| may_be_list) else { return unusual() };
            for (item, _) in self.objects[earlier..].iter_mut().filter(|_| !inherited.is_empty()) {
                inherit_type(item, &inherited);
                lean::make_lean(item);
            }
            return Ok(());
        }
        let Some(start) = start else { return unusual() };
        let Some(passage) = self.last.next(whole_text, start, self.cursor.map(Cell::get)) else {
            return unusual();
        };
        lean::make_lean(&mut object);
        self.nodes = nodes;
        self.count(weight_of(&object))?;
        self.last = passage.clone();
        self.objects.push((object, passage));
        (self.on_progress)(start);
        Ok(())
    }
}

/// Where the JSON object starts whose first key this is. The parser lends a key without escapes from the text.
fn brace_before(key: &str, text: &str) -> Option<usize> {
    text.get(..key.as_ptr().addr().checked_sub(text.as_ptr().addr())?)?.rfind('{')
}

impl Part {
    fn within(sieve: Option<&'static Sieve>, key: &str) -> Self {
        match sieve.filter(|sieve| !sieve.is_leaf()) {
            Some(sieve) => sieve.field(key).map_or(Self::Unread, |inner| Self::Kept(Some(inner))),
            None => Self::Kept(None),
        }
    }
}

impl Reader<'_, '_> {
    fn scalar<E: Error>(self, value: impl FnOnce() -> Value) -> Result<Value, E> {
        match self.1 {
            Part::Kept(_) => Ok(value()),
            Part::Unread => Ok(Value::Null),
            _ => unusual(),
        }
    }
}

impl<'t> DeserializeSeed<'t> for Reader<'_, 't> {
    type Value = Value;

    fn deserialize<D: Deserializer<'t>>(self, source: D) -> Result<Value, D::Error> {
        source.deserialize_any(self)
    }
}

impl<'t> Visitor<'t> for Reader<'_, 't> {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("any value")
    }

    fn visit_unit<E: Error>(self) -> Result<Value, E> {
        if let Part::Sequel = self.1 { unusual() } else { Ok(Value::Null) }
    }

    fn visit_bool<E: Error>(self, flag: bool) -> Result<Value, E> {
        self.scalar(|| flag.into())
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Value, E> {
        self.scalar(|| number.into())
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Value, E> {
        self.scalar(|| i64::try_from(number).map_or_else(|_| scalar::of_float(number as f64), Value::from))
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Value, E> {
        self.scalar(|| scalar::of_float(number))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Value, E> {
        self.scalar(|| text.into())
    }

    fn visit_seq<A: SeqAccess<'t>>(self, mut source: A) -> Result<Value, A::Error> {
        let Self(skimmer, part) = self;
        let inner = match part {
            Part::Document | Part::Items => Part::Item,
            Part::Sequel | Part::Item => return unusual(),
            part => part,
        };
        let mut items = Vec::new();
        while let Some(item) = source.next_element_seed(Reader(skimmer, inner))? {
            if let Part::Kept(_) = inner {
                skimmer.count(1)?;
                items.push(item);
            }
        }
        items.shrink_to_fit();
        Ok(items.into())
    }

    fn visit_map<A: MapAccess<'t>>(self, source: A) -> Result<Value, A::Error> {
        let Self(skimmer, part) = self;
        match part {
            Part::Document | Part::Sequel => skimmer.read_object(source, true).map(|()| Value::Null),
            Part::Item => skimmer.read_object(source, false).map(|()| Value::Null),
            Part::Items => unusual(),
            Part::Kept(sieve) => skimmer.read_fields(source, |key, _| Part::within(sieve, key)),
            Part::Unread => skimmer.read_fields(source, |_, _| Part::Unread),
        }
    }
}
