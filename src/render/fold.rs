//! Long lists of names, shortened to runs.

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
pub(super) fn fold<'a, Detail: PartialEq>(
    items: impl ExactSizeIterator<Item = (&'a str, Detail)>,
    lists_all: bool,
) -> (Vec<Run<'a, Detail>>, usize) {
    if lists_all || items.len() <= SHORT_LIST {
        return (items.map(|(name, detail)| Run { first: name, last: name, count: 1, detail }).collect(), 0);
    }
    let mut runs: Vec<Run<Detail>> = Vec::new();
    let mut left_out = 0;
    for (name, detail) in items {
        let before = numbered(name).and_then(|(stem, number)| Some((stem, number.checked_sub(1)?)));
        let is_continued =
            |run: &&mut Run<Detail>| before.is_some() && run.detail == detail && numbered(run.last) == before;
        if let Some(run) = runs.iter_mut().rfind(is_continued) {
            run.last = name;
            run.count += 1;
        } else if runs.len() < MOST_RUNS {
            runs.push(Run { first: name, last: name, count: 1, detail });
        } else {
            left_out += 1;
        }
    }
    (runs, left_out)
}

fn numbered(name: &str) -> Option<(&str, u64)> {
    let (stem, number) = name.rsplit_once('-')?;
    Some((stem, number.parse().ok()?))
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
