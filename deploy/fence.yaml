# The fence for `podplan controller --mode fenced`.
#
# KubeBlocks labels a request with its type before it does anything else to it. While this policy
# denies that label on HorizontalScaling requests, KubeBlocks leaves them to podplan.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: podplan-fence
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [operations.kubeblocks.io]
        apiVersions: ["*"]
        operations: [UPDATE]
        resources: [opsrequests]
  variables:
    - name: key
      expression: "'operations.kubeblocks.io/ops-type'"
  validations:
    - expression: >-
        object.spec.type != 'HorizontalScaling' ||
        object.metadata.?labels[?variables.key].orValue('') != 'HorizontalScaling' ||
        oldObject.metadata.?labels[?variables.key].orValue('') == 'HorizontalScaling'
      message: podplan carries out HorizontalScaling requests in this cluster
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: podplan-fence
spec:
  policyName: podplan-fence
  validationActions: [Deny]
