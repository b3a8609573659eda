use std::borrow::Cow;
use std::fmt::Write;
use std::sync::Arc;

use super::{Assignment, OrdinalSet, flat};
use crate::api::{Ordinals, Shape, WorkloadSpec};

static NO_ORDINALS: OrdinalSet = OrdinalSet::EMPTY;

/// The pods of one instance template, or of the default group.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
#[non_exhaustive]
pub struct Group {
    /// The template; empty for the default group.
    pub template: Arc<str>,
    /// How many pods the spec asks for.
    pub wanted: i64,
    /// The ordinals of its pods.
    pub ordinals: OrdinalSet,
    /// The ordinals that it is limited to; empty if it is not.
    pub declared: OrdinalSet,
    /// The ordinals of its offline names. With flat ordinals the default group has them all.
    pub offline: OrdinalSet,
}

/// One pod.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct PodName {
    /// Its name.
    pub name: String,
    /// Its template; empty for the default group.
    pub template: Arc<str>,
    /// The number that its name ends in.
    pub ordinal: i64,
}

/// A set of pods of one workload.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
pub struct Layout {
    workload: Arc<str>,
    is_flat: bool,
    /// By template name, so the default group is first.
    groups: Vec<Group>,
}

impl Layout {
    /// The pods that KubeBlocks' workload controller gives a spec. `assigned` matters only with flat
    /// ordinals. A group that runs out of ordinals gets as many pods as it can.
    pub fn real(workload: &str, spec: &WorkloadSpec, assigned: &Assignment) -> Self {
        let mut layout = Self::unfilled(workload, &spec.shape, &spec.ordinals, spec.is_flat);
        if spec.is_flat {
            flat::assign(&mut layout.groups, &spec.shape.offline, assigned);
        } else {
            layout.fill(&spec.shape.offline);
        }
        layout
    }

    /// The pods that KubeBlocks' request controller expects. It knows neither the component's own
    /// ordinals nor flat ones, and both its checks and the spec that it writes rest on these names.
    pub fn predicted(workload: &str, shape: &Shape) -> Self {
        let mut layout = Self::unfilled(workload, shape, &Ordinals::default(), false);
        layout.fill(&shape.offline);
        layout
    }

    pub(super) fn unfilled(workload: &str, shape: &Shape, ordinals: &Ordinals, is_flat: bool) -> Self {
        let group = |template: Arc<str>, wanted: i64, declared: &Ordinals| Group {
            template,
            wanted,
            declared: declared.into(),
            ..Group::default()
        };
        let mut groups = Vec::with_capacity(shape.templates.len() + 1);
        groups.push(group(Arc::default(), (shape.replicas - shape.template_replicas()).max(0), ordinals));
        for template in &shape.templates {
            let position = groups.partition_point(|other: &Group| other.template <= template.name);
            groups.insert(position, group(template.name.clone(), template.replicas, &template.ordinals));
        }
        Self { workload: workload.into(), is_flat, groups }
    }

    fn fill(&mut self, offline: &[Arc<str>]) {
        if !offline.is_empty() {
            let mut by_group = vec![Vec::new(); self.groups.len()];
            for name in offline {
                if let Some((position, ordinal)) =
                    self.split(name).and_then(|(stem, ordinal)| Some((self.position(stem)?, ordinal)))
                {
                    by_group[position].push((ordinal, ordinal));
                }
            }
            for (group, ordinals) in self.groups.iter_mut().zip(by_group) {
                group.offline = OrdinalSet::from_ranges(ordinals);
            }
        }
        for group in &mut self.groups {
            let mut free =
                if group.declared.is_empty() { OrdinalSet::unbounded() } else { group.declared.clone() };
            if !group.offline.is_empty() {
                free = free.without(&group.offline);
            }
            group.ordinals = free.lowest(group.wanted);
        }
    }

    /// What stands between the workload and the ordinal in a name, and that ordinal. Names are
    /// compared as text, so `01` is no ordinal.
    pub fn split<'n>(&self, pod: &'n str) -> Option<(&'n str, i64)> {
        let rest = pod.strip_prefix(&*self.workload)?;
        let (head, digits) = rest.split_at(rest.bytes().rposition(|byte| !byte.is_ascii_digit())? + 1);
        let ordinal: i64 = digits
            .parse()
            .ok()
            .filter(|_| digits.len() < 15 && (digits == "0" || !digits.starts_with('0')))?;
        let head = head.strip_suffix('-')?;
        let (head, ordinal) = match head.strip_suffix('-') {
            Some(head) if ordinal > 0 => (head, -ordinal),
            _ => (head, ordinal),
        };
        let stem =
            if head.is_empty() { head } else { head.strip_prefix('-').filter(|stem| !stem.is_empty())? };
        Some((stem, ordinal))
    }

    fn position(&self, template: &str) -> Option<usize> {
        self.groups.binary_search_by(|group| (*group.template).cmp(template)).ok()
    }

    /// `<cluster>-<component>`, or a shard's name.
    pub fn workload(&self) -> &str {
        &self.workload
    }

    /// Whether pod names leave out the template.
    pub fn is_flat(&self) -> bool {
        self.is_flat
    }

    /// The default group, then the templates by name.
    pub fn groups(&self) -> &[Group] {
        &self.groups
    }

    /// The group of that template.
    pub fn group(&self, template: &str) -> Option<&Group> {
        self.position(template).map(|position| &self.groups[position])
    }

    /// What a group's pod names have between the workload and the ordinal.
    pub fn stem<'g>(&self, group: &'g Group) -> &'g str {
        if self.is_flat { "" } else { &group.template }
    }

    /// A group's pod names up to the ordinal.
    pub fn prefix(&self, group: &Group) -> String {
        let stem = self.stem(group);
        [&*self.workload, if stem.is_empty() { "" } else { "-" }, stem, "-"].concat()
    }

    /// The name of one of a group's pods.
    pub fn name(&self, group: &Group, ordinal: i64) -> String {
        let stem = self.stem(group);
        let mut name = String::with_capacity(self.workload.len() + stem.len() + 8);
        name.extend([&*self.workload, if stem.is_empty() { "" } else { "-" }, stem, "-"]);
        // Writing to a string cannot fail.
        let _ = write!(name, "{ordinal}");
        name
    }

    /// The ordinals of the pods whose names have this stem.
    pub fn ordinals_with_stem(&self, stem: &str) -> Cow<'_, OrdinalSet> {
        match (self.is_flat, stem) {
            (true, "") => {
                Cow::Owned(self.groups.iter().flat_map(|group| group.ordinals.runs()).copied().collect())
            }
            (true, _) => Cow::Borrowed(&NO_ORDINALS),
            (false, _) => Cow::Borrowed(self.group(stem).map_or(&NO_ORDINALS, |group| &group.ordinals)),
        }
    }

    /// The ordinals of the offline names that have this stem.
    pub fn offline_with_stem(&self, stem: &str) -> &OrdinalSet {
        self.group(stem).map_or(&NO_ORDINALS, |group| &group.offline)
    }

    /// The group and ordinal of a pod.
    pub fn find(&self, pod: &str) -> Option<(&Group, i64)> {
        let (stem, ordinal) = self.split(pod)?;
        let holds = |group: &&Group| group.ordinals.contains(ordinal);
        let group = if self.is_flat && stem.is_empty() {
            self.groups.iter().find(holds)
        } else {
            self.group(stem).filter(holds).filter(|_| !self.is_flat)
        };
        Some((group?, ordinal))
    }

    /// Whether it has this pod.
    pub fn contains(&self, pod: &str) -> bool {
        self.find(pod).is_some()
    }

    /// How many pods it has.
    pub fn len(&self) -> i64 {
        self.groups.iter().map(|group| group.ordinals.len()).sum()
    }

    /// Whether it has no pod.
    pub fn is_empty(&self) -> bool {
        self.groups.iter().all(|group| group.ordinals.is_empty())
    }

    /// Every pod, by template and ordinal. Check `len` first: there may be billions.
    pub fn pods(&self) -> impl Iterator<Item = PodName> {
        self.groups.iter().flat_map(move |group| {
            let pod = move |ordinal| PodName {
                name: self.name(group, ordinal),
                template: group.template.clone(),
                ordinal,
            };
            group.ordinals.iter().map(pod)
        })
    }

    /// The names of the first `count` pods.
    pub fn first_names(&self, count: usize) -> Vec<String> {
        self.pods().take(count).map(|pod| pod.name).collect()
    }

    /// The pods whose names `other` lacks. One that only changes its template is not among them.
    #[must_use]
    pub fn without(&self, other: &Layout) -> Layout {
        let default_stem = other.ordinals_with_stem("");
        let remainder = |group: &Group| {
            let ordinals = match self.stem(group) {
                "" => group.ordinals.without(&default_stem),
                stem => group.ordinals.without(&other.ordinals_with_stem(stem)),
            };
            (!ordinals.is_empty()).then(|| Group {
                template: group.template.clone(),
                ordinals,
                ..Group::default()
            })
        };
        Layout {
            workload: self.workload.clone(),
            is_flat: self.is_flat,
            groups: self.groups.iter().filter_map(remainder).collect(),
        }
    }

    /// Adds pods by name, each to the group that its name shows. Names of another workload are passed over.
    pub(crate) fn add<'n>(&mut self, pods: impl IntoIterator<Item = &'n str>) {
        let mut added = indexmap::IndexMap::<&str, Vec<(i64, i64)>>::new();
        for (stem, ordinal) in
            pods.into_iter().filter(|pod| !self.contains(pod)).filter_map(|pod| self.split(pod))
        {
            added.entry(stem).or_default().push((ordinal, ordinal));
        }
        for (stem, ordinals) in added.into_iter().filter(|(stem, _)| !self.is_flat || stem.is_empty()) {
            let position = self.groups.partition_point(|group| &*group.template < stem);
            if self.groups.get(position).is_none_or(|group| &*group.template != stem) {
                self.groups.insert(position, Group { template: stem.into(), ..Group::default() });
            }
            let group = &mut self.groups[position];
            group.ordinals = group.ordinals.union(&OrdinalSet::from_ranges(ordinals));
            group.wanted = group.wanted.max(group.ordinals.len());
        }
    }

    /// Keeps only the pods that `other` has too, and every group.
    pub(crate) fn keep(&mut self, other: &Layout) {
        for group in &mut self.groups {
            let stem = if self.is_flat { "" } else { &group.template };
            group.ordinals = group.ordinals.intersection(&other.ordinals_with_stem(stem));
            group.wanted = group.ordinals.len();
        }
    }

    /// Those pods of one group that have these ordinals.
    pub(crate) fn only(&self, group: &Group, ordinals: &OrdinalSet) -> Layout {
        let group = Group {
            template: group.template.clone(),
            ordinals: group.ordinals.intersection(ordinals),
            ..Group::default()
        };
        Layout { workload: self.workload.clone(), is_flat: self.is_flat, groups: vec![group] }
    }

    /// Whether the two have pods of the same names.
    pub(crate) fn has_same_pods(&self, other: &Layout) -> bool {
        self.len() == other.len() && self.without(other).is_empty()
    }

    /// The same groups with no pod in them.
    pub(crate) fn emptied(&self) -> Layout {
        let mut empty = self.clone();
        empty.keep(&Layout::default());
        empty
    }

    /// The pods whose names `other` has too.
    #[must_use]
    pub fn shared_with(&self, other: &Layout) -> Layout {
        self.without(&self.without(other))
    }

    /// What the InstanceSet's `status.assignedOrdinals` holds once these pods exist.
    pub fn assignment(&self) -> Assignment {
        let held = self.groups.iter().filter(|group| !group.ordinals.is_empty());
        Assignment(held.map(|group| (group.template.clone(), group.ordinals.clone())).collect())
    }
}
