import { useState } from "preact/hooks";
import { CopyButton } from "../ui/copy-button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { exportCommand, KUBERNETES_NAME } from "./export-command.ts";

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
        This reads a Cluster with its pods, disks, requests, Backups and definitions, and changes nothing. It
        goes on past kinds that you may not read. Open or drop the resulting <code>state.yaml</code> as the
        present state.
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
