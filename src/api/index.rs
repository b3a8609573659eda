//! Finding things by key and namespace. A missing namespace, on either side, matches any.

use indexmap::IndexMap;

/// Whether two objects can be in the same namespace.
pub(crate) fn can_share_namespace(one: Option<&str>, other: Option<&str>) -> bool {
    one.zip(other).is_none_or(|(one, other)| one == other)
}

/// Items in the order given, each under a key and a namespace.
#[derive(Clone, Debug)]
pub(crate) struct Index<T> {
    items: Vec<T>,
    /// By key, then by namespace, where `""` is a missing one.
    positions: IndexMap<String, IndexMap<String, Vec<usize>>>,
}

impl<T> Default for Index<T> {
    fn default() -> Self {
        Self { items: Vec::new(), positions: IndexMap::new() }
    }
}

impl<T> Index<T> {
    pub fn add(&mut self, key: &str, namespace: Option<&str>, item: T) {
        let by_namespace = self.positions.entry(key.to_owned()).or_default();
        by_namespace.entry(namespace.unwrap_or_default().to_owned()).or_default().push(self.items.len());
        self.items.push(item);
    }

    /// Every item, in the order given.
    pub fn all(&self) -> &[T] {
        &self.items
    }

    /// The items under that key that can be in that namespace, in the order given.
    pub fn find<'i>(
        &'i self,
        key: &str,
        namespace: Option<&str>,
    ) -> impl Iterator<Item = &'i T> + use<'i, T> {
        let mut positions: Vec<usize> = match (self.positions.get(key), namespace) {
            (None, _) => Vec::new(),
            (Some(by_namespace), None | Some("")) => by_namespace.values().flatten().copied().collect(),
            (Some(by_namespace), Some(namespace)) => {
                [namespace, ""].iter().filter_map(|key| by_namespace.get(*key)).flatten().copied().collect()
            }
        };
        positions.sort_by_cached_key(|position| *position);
        positions.into_iter().map(|position| &self.items[position])
    }

    /// The first of those.
    pub fn first(&self, key: &str, namespace: Option<&str>) -> Option<&T> {
        self.find(key, namespace).next()
    }
}
