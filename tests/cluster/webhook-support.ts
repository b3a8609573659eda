/** What the tests and benchmarks of the webhook share. */
export * from "../../sandbox/webhook.ts";

/** The body that an API server would send. */
export function reviewOf(
  object: { metadata: { namespace?: string } },
  oldObject: object | null = null,
): string {
  const operation = oldObject ? "UPDATE" : "CREATE";
  const { namespace } = object.metadata;
  const request = { uid: "1", operation, namespace, userInfo: { username: "someone" }, object, oldObject };
  return JSON.stringify({ apiVersion: "admission.k8s.io/v1", kind: "AdmissionReview", request });
}
