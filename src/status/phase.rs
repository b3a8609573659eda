//! A Cluster's phase from the phases of its parts. In each function the first rule that matches decides.

fn all(phases: &[&str], among: &[&str]) -> bool {
    phases.iter().all(|phase| among.contains(phase))
}

const WORKING: &[&str] = &["Creating", "Running", "Updating"];

/// The phase of an `apps.kubeblocks.io/v1` Cluster whose components and shardings have these
/// phases, where `""` is none yet. `None` leaves the phase as it is.
///
/// ```
/// use podplan::status::aggregate_phase;
///
/// assert_eq!(aggregate_phase(&["Running", "Failed"]), Some("Abnormal"));
/// assert_eq!(aggregate_phase(&["Running", "Deleting"]), None);
/// ```
pub fn aggregate_phase(phases: &[&str]) -> Option<&'static str> {
    let rules = [
        (all(phases, &["Stopped"]), "Stopped"),
        (all(phases, &["Running", "Stopped"]), "Running"),
        (all(phases, &["Creating", ""]), "Creating"),
        (all(phases, WORKING) || phases.contains(&"Starting"), "Updating"),
        (phases.contains(&"Stopping"), "Stopping"),
        (all(phases, &["Failed"]), "Failed"),
        (phases.contains(&"Failed"), "Abnormal"),
    ];
    first_match(&rules).filter(|_| !phases.is_empty())
}

/// The phase of a sharding whose shards have these phases; `""` if they give none.
pub fn sharding_phase(phases: &[&str]) -> &'static str {
    match aggregate_phase(phases) {
        Some("Abnormal") => "Failed",
        phase => phase.unwrap_or_default(),
    }
}

/// The phase of an `apps.kubeblocks.io/v1alpha1` Cluster whose components have these phases.
pub fn aggregate_legacy_phase(phases: &[&str]) -> &'static str {
    let rules = [
        (all(phases, &["Running"]), "Running"),
        (all(phases, &["Creating"]), "Creating"),
        (all(phases, WORKING), "Updating"),
        (all(phases, &["Stopped"]), "Stopped"),
        (phases.contains(&"Stopping"), "Stopping"),
        (all(phases, &["Failed"]), "Failed"),
    ];
    first_match(&rules).unwrap_or("Abnormal")
}

fn first_match(rules: &[(bool, &'static str)]) -> Option<&'static str> {
    rules.iter().find(|(matches, _)| *matches).map(|(_, phase)| *phase)
}
