import { useState } from "preact/hooks";
import { CopyButton } from "../ui/copy-button.tsx";
import { Dialog } from "../ui/dialog.tsx";

const KUBERNETES_NAME = /^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$/;

/** Both names must match `KUBERNETES_NAME`, which leaves nothing for a shell or a selector to interpret. */
function exportCommand(cluster: string, namespace: string): string {
  const getCluster = `kubectl get -n ${namespace} clusters.apps.kubeblocks.io ${cluster}`;
  return `{
  ${getCluster} -o yaml
  echo ---
  kubectl get -n ${namespace} pods,pvc,instancesets,components.apps.kubeblocks.io,opsrequests \\
    -l app.kubernetes.io/instance=${cluster} -o yaml
  echo ---
  kubectl get componentdefinitions -o yaml \\
    $(${getCluster} -o jsonpath='{..componentDef}')
} > state.yaml`;
}

/** Shows how to export a live Cluster, starting from the names of the one on the page. */
export function KubectlDialog(props: {
  cluster: string | undefined;
  namespace: string | undefined;
  onClose(): void;
}) {
  const [cluster, setCluster] = useState(props.cluster || "my-cluster");
  const [namespace, setNamespace] = useState(props.namespace || "default");
  const command =
    [cluster, namespace].every((name) => KUBERNETES_NAME.test(name.trim())) &&
    exportCommand(cluster.trim(), namespace.trim());
  return (
    <Dialog title="Export a live Cluster" onClose={props.onClose}>
      <p>
        This reads a Cluster with its pods, disks, running requests and definitions, and changes nothing. Open
        or drop the resulting <code>state.yaml</code> as the present state.
      </p>
      <div class="fields">
        <label>
          Cluster
          <input
            type="text"
            value={cluster}
            spellcheck={false}
            autocapitalize="off"
            onInput={(event) => setCluster(event.currentTarget.value)}
          />
        </label>
        <label>
          Namespace
          <input
            type="text"
            value={namespace}
            spellcheck={false}
            autocapitalize="off"
            onInput={(event) => setNamespace(event.currentTarget.value)}
          />
        </label>
      </div>
      {command ? (
        <>
          <textarea class="output" aria-label="Command" readOnly rows={10} wrap="off" value={command} />
          <div class="dialog-actions">
            <CopyButton text={command} label="Copy command" />
          </div>
        </>
      ) : (
        <p class="callout tone-error" role="alert">
          A Kubernetes name has only lower-case letters, digits, dashes and dots, and starts and ends with a
          letter or a digit.
        </p>
      )}
    </Dialog>
  );
}
