use super::Names;
use crate::diagnostic::wording::listed;
use crate::diagnostic::{Code, Diagnostic};
use crate::plan::ComponentPlan;

hazard!(
    PARTLY_APPLIED = "partly-applied",
    r#"
summary: KubeBlocks fails the request, but still scales the components that it reached before the fault.
details: |
  Pod names and template sizes are checked component by component while the request is applied, and the changes
  made so far are stored. Do not send the request as it is: mend the error, or use one request for each component.
sample:
  cluster: {spec: {componentSpecs: [{name: proxy, replicas: 2}, {name: db, replicas: 3}]}}
  request:
    spec:
      horizontalScaling:
        - {componentName: proxy, scaleIn: {replicaChanges: 1}}
        - {componentName: db, scaleIn: {onlineInstancesToOffline: [demo-db-3]}}
miss: {cluster: {spec: {componentSpecs: [{name: proxy, replicas: 2}, {name: db, replicas: 4}]}}}
"#
);

/// Goes with a refusal, so it is not among the checks of an accepted change. `written` is what is stored anyway.
pub(in crate::plan) fn stored_anyway(written: &[&ComponentPlan]) -> Diagnostic {
    let deleted: Names = written.iter().flat_map(|plan| &plan.delete).map(|pod| &*pod.name).collect();
    let components: Vec<&String> = written.iter().map(|plan| &plan.name).collect();
    let message = format!(
        "KubeBlocks fails this request but still scales {}{}",
        listed(&components),
        deleted.after(", deleting ")
    );
    let help = "Do not send it as it is. Mend the error, or use one request for each component.";
    Diagnostic::new(Code::PARTLY_APPLIED, message, help).with_pods(deleted.first())
}
