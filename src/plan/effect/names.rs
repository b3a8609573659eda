//! Names for a message: the first few of what may be very many.

use std::fmt;

use crate::diagnostic::Diagnostic;
use crate::diagnostic::wording::{joined, quoted};
use crate::instances::Layout;
use crate::plan::PodChange;

#[derive(Clone, Default)]
pub(in crate::plan) struct Names {
    first: Vec<String>,
    total: usize,
}

impl Names {
    pub fn of_pods(pods: &[PodChange]) -> Self {
        pods.iter().map(|pod| &*pod.name).collect()
    }

    pub fn push(&mut self, name: &str) {
        self.total += 1;
        self.first.extend((self.first.len() < Diagnostic::LISTED_PODS).then(|| name.to_owned()));
    }

    pub fn add(&mut self, pods: &Layout) {
        self.total = self.total.saturating_add(usize::try_from(pods.len()).unwrap_or(usize::MAX));
        self.first.extend(pods.first_names(Diagnostic::LISTED_PODS - self.first.len()));
    }

    /// The same, where others have no known name.
    pub fn out_of(self, total: i64) -> Self {
        Self { total: usize::try_from(total).unwrap_or(usize::MAX), ..self }
    }

    pub fn is_empty(&self) -> bool {
        self.total == 0
    }

    pub fn first(&self) -> &[String] {
        &self.first
    }

    /// The list after some words, or nothing if it is empty.
    pub fn after(&self, words: &str) -> String {
        if self.is_empty() { String::new() } else { format!("{words}{self}") }
    }
}

impl<'n> FromIterator<&'n str> for Names {
    fn from_iter<I: IntoIterator<Item = &'n str>>(names: I) -> Self {
        let mut all = Self::default();
        names.into_iter().for_each(|name| all.push(name));
        all
    }
}

impl fmt::Display for Names {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&joined(self.first.iter().map(|name| quoted(name)), self.total))
    }
}
