//! Objects as they arrive from the API server.

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt;

use kube::api::{ApiResource, ObjectMeta};
use kube::core::DynamicResourceScope;
use serde::de::{Deserialize, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

/// Leaves room, within serde_json's 128 levels, for the list or event around an object.
pub const MAX_DEPTH: usize = 120;

/// Any object. Of `managedFields`, only a Cluster keeps anything: who its managers are.
///
/// Unlike `DynamicObject`, reading one cannot fail, so no object can spoil the list or watch it is in.
#[derive(Clone, Debug)]
pub struct Object {
    /// `None` if the object nests deeper than [`MAX_DEPTH`].
    pub value: Option<Value>,
    /// Only the name, namespace and version.
    meta: ObjectMeta,
}

impl Object {
    pub fn name(&self) -> &str {
        self.meta.name.as_deref().unwrap_or_default()
    }

    pub fn namespace(&self) -> &str {
        self.meta.namespace.as_deref().unwrap_or_default()
    }

    pub fn version(&self) -> &str {
        self.meta.resource_version.as_deref().unwrap_or_default()
    }

    /// Whether nothing holds back its deletion any more, so that a write's reply is the last of it.
    pub fn is_released(&self) -> bool {
        self.value.as_ref().is_some_and(|value| {
            let metadata = &value["metadata"];
            metadata["deletionTimestamp"].is_string() && metadata["finalizers"][0].is_null()
        })
    }
}

impl<'de> Deserialize<'de> for Object {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let too_deep = Cell::new(false);
        let mut value =
            Reader { depth: 0, in_metadata: false, too_deep: &too_deep }.deserialize(deserializer)?;
        if value["kind"] != "Cluster"
            && let Some(Value::Object(metadata)) = value.get_mut("metadata")
        {
            metadata.shift_remove("managedFields");
        }
        let field = |name: &str| value["metadata"][name].as_str().map(str::to_owned);
        let meta = ObjectMeta {
            name: field("name"),
            namespace: field("namespace"),
            resource_version: field("resourceVersion"),
            ..ObjectMeta::default()
        };
        Ok(Self { value: (!too_deep.get()).then_some(value), meta })
    }
}

impl kube::Resource for Object {
    type DynamicType = ApiResource;
    type Scope = DynamicResourceScope;

    fn kind(resource: &ApiResource) -> Cow<'_, str> {
        resource.kind.as_str().into()
    }

    fn group(resource: &ApiResource) -> Cow<'_, str> {
        resource.group.as_str().into()
    }

    fn version(resource: &ApiResource) -> Cow<'_, str> {
        resource.version.as_str().into()
    }

    fn plural(resource: &ApiResource) -> Cow<'_, str> {
        resource.plural.as_str().into()
    }

    fn meta(&self) -> &ObjectMeta {
        &self.meta
    }

    fn meta_mut(&mut self) -> &mut ObjectMeta {
        &mut self.meta
    }
}

/// Builds a `Value`, skipping over what lies too deep instead of failing on it.
#[derive(Clone, Copy)]
struct Reader<'a> {
    depth: usize,
    in_metadata: bool,
    too_deep: &'a Cell<bool>,
}

impl<'de> DeserializeSeed<'de> for Reader<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        if self.depth <= MAX_DEPTH {
            return deserializer.deserialize_any(self);
        }
        self.too_deep.set(true);
        IgnoredAny::deserialize(deserializer).map(|_| Value::Null)
    }
}

macro_rules! visit_scalars {
    ($($method:ident: $type:ty),*) => {$(
        fn $method<E>(self, scalar: $type) -> Result<Value, E> {
            Ok(scalar.into())
        }
    )*};
}

impl<'de> Visitor<'de> for Reader<'_> {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("JSON")
    }

    visit_scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut source: A) -> Result<Value, A::Error> {
        let inner = Self { depth: self.depth + 1, ..self };
        let mut items = Vec::new();
        while let Some(item) = source.next_element_seed(inner)? {
            items.push(item);
        }
        Ok(Value::Array(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut source: A) -> Result<Value, A::Error> {
        let mut fields = Map::new();
        while let Some(key) = source.next_key::<String>()? {
            // This depth is that of the entries of `managedFields`.
            if self.in_metadata && self.depth == 3 && key == "fieldsV1" {
                source.next_value::<IgnoredAny>()?;
                continue;
            }
            let inner = Self {
                depth: self.depth + 1,
                in_metadata: self.in_metadata || (self.depth == 0 && key == "metadata"),
                ..self
            };
            fields.insert(key, source.next_value_seed(inner)?);
        }
        Ok(Value::Object(fields))
    }
}
