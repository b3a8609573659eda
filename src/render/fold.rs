//! Long lists of names, shortened to runs.

use std::collections::BTreeMap;

/// A list of up to this many names is shown whole.
const SHORT_LIST: usize = 10;
/// The most lines that one folded list takes.
const MOST_RUNS: usize = 16;

/// Names that differ only in consecutive trailing numbers, and have the same detail.
#[derive(Debug, PartialEq)]
pub(super) struct Run<'a, Detail> {
    pub first: &'a str,
    pub last: &'a str,
    pub count: usize,
    pub detail: Detail,
}

/// The runs in order of their first names, and how many names were left out after them.
///
/// Runs may interleave, as the claims of two claim templates do.
pub(super) fn fold<'a, Detail: Copy + Ord>(
    items: impl ExactSizeIterator<Item = (&'a str, Detail)>,
    lists_all: bool,
) -> (Vec<Run<'a, Detail>>, usize) {
    if lists_all || items.len() <= SHORT_LIST {
        return (items.map(|(name, detail)| Run { first: name, last: name, count: 1, detail }).collect(), 0);
    }
    let mut runs: Vec<Run<Detail>> = Vec::new();
    let mut awaited = BTreeMap::<(&str, u64, Detail), usize>::new();
    let mut left_out = 0;
    for (name, detail) in items {
        let numbered = name.rsplit_once('-').and_then(|(stem, number)| Some((stem, number.parse().ok()?)));
        let index = match numbered.and_then(|(stem, number)| awaited.remove(&(stem, number, detail))) {
            Some(index) => index,
            None if runs.len() < MOST_RUNS => {
                runs.push(Run { first: name, last: name, count: 0, detail });
                runs.len() - 1
            }
            None => {
                left_out += 1;
                continue;
            }
        };
        runs[index].last = name;
        runs[index].count += 1;
        if let Some((stem, number)) = numbered {
            awaited.insert((stem, number.saturating_add(1), detail), index);
        }
    }
    (runs, left_out)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folded(items: &[(String, u8)]) -> (Vec<String>, usize) {
        let (runs, left_out) = fold(items.iter().map(|(name, detail)| (name.as_str(), *detail)), false);
        (runs.iter().map(|run| format!("{}..{}={}", run.first, run.last, run.count)).collect(), left_out)
    }

    #[test]
    fn a_gap_or_another_detail_ends_a_run() {
        let items: Vec<_> =
            (0..30).filter(|n| *n != 9).map(|n| (format!("a-{n}"), u8::from(n == 20))).collect();
        assert_eq!(folded(&items).0, ["a-0..a-8=9", "a-10..a-19=10", "a-20..a-20=1", "a-21..a-29=9"]);
    }

    #[test]
    fn interleaved_names_fold_apart() {
        let items: Vec<_> =
            (0..20).flat_map(|n| [(format!("data-{n}"), 0), (format!("log-{n}"), 0)]).collect();
        assert_eq!(folded(&items).0, ["data-0..data-19=20", "log-0..log-19=20"]);
    }

    #[test]
    fn names_that_form_no_runs_are_counted() {
        let items: Vec<_> = (0..100).map(|n| (format!("shard{n}-0"), 0)).collect();
        let (runs, left_out) = folded(&items);
        assert_eq!((runs.len(), left_out), (MOST_RUNS, 100 - MOST_RUNS));
    }
}
