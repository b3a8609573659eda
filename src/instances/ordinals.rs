use crate::api::Ordinals;

/// A set of ordinals, held as sorted inclusive runs that neither overlap nor touch.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
pub struct OrdinalSet(Vec<(i64, i64)>);

impl FromIterator<(i64, i64)> for OrdinalSet {
    fn from_iter<I: IntoIterator<Item = (i64, i64)>>(ranges: I) -> Self {
        Self::from_ranges(ranges.into_iter().collect())
    }
}

impl From<&Ordinals> for OrdinalSet {
    fn from(declared: &Ordinals) -> Self {
        Self::from_ranges(declared.ranges.clone())
    }
}

impl OrdinalSet {
    /// The set with nothing in it.
    pub const EMPTY: Self = Self(Vec::new());

    /// The union of inclusive ranges. One that ends before it starts is empty.
    pub fn from_ranges(mut ranges: Vec<(i64, i64)>) -> Self {
        ranges.retain(|(first, last)| first <= last);
        ranges.sort_by_cached_key(|(first, _)| *first);
        ranges.dedup_by(|next, run| {
            let joins = next.0 <= run.1.saturating_add(1);
            if joins {
                run.1 = run.1.max(next.1);
            }
            joins
        });
        Self(ranges)
    }

    /// What a group without declared ordinals draws from: every number from 0 that can be reached.
    pub fn unbounded() -> Self {
        Self(vec![(0, 1 << 48)])
    }

    /// The runs, lowest first.
    pub fn runs(&self) -> &[(i64, i64)] {
        &self.0
    }

    /// Every ordinal, lowest first.
    pub fn iter(&self) -> impl Iterator<Item = i64> {
        self.0.iter().flat_map(|&(first, last)| first..=last)
    }

    /// How many ordinals it holds.
    pub fn len(&self) -> i64 {
        self.0.iter().map(|(first, last)| last - first + 1).sum()
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The highest ordinal.
    pub fn last(&self) -> Option<i64> {
        self.0.last().map(|run| run.1)
    }

    /// Whether it holds this ordinal.
    pub fn contains(&self, ordinal: i64) -> bool {
        self.0.get(self.0.partition_point(|run| run.1 < ordinal)).is_some_and(|run| run.0 <= ordinal)
    }

    /// What is in either set.
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        Self::from_ranges([&self.0[..], &other.0].concat())
    }

    /// What is in both sets.
    #[must_use]
    pub fn intersection(&self, other: &Self) -> Self {
        self.without(&self.without(other))
    }

    /// What is in this set alone.
    #[must_use]
    pub fn without(&self, other: &Self) -> Self {
        let mut runs = Vec::new();
        let mut holes = other.runs();
        for &(mut first, last) in &self.0 {
            if holes.first().is_some_and(|hole| hole.1 < first) {
                holes = &holes[holes.partition_point(|hole| hole.1 < first)..];
            }
            while let Some(&(hole_first, hole_last)) = holes.first().filter(|hole| hole.0 <= last) {
                if hole_first > first {
                    runs.push((first, hole_first - 1));
                }
                first = hole_last + 1;
                if hole_last > last {
                    break;
                }
                holes = &holes[1..];
            }
            if first <= last {
                runs.push((first, last));
            }
        }
        Self(runs)
    }

    /// The lowest `count` ordinals, or all if there are fewer.
    #[must_use]
    pub fn lowest(mut self, mut count: i64) -> Self {
        self.0.retain_mut(|(first, last)| {
            let taken = count.clamp(0, *last - *first + 1);
            *last = *first + taken - 1;
            count -= taken;
            taken > 0
        });
        self
    }
}
