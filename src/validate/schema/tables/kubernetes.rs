//! Kubernetes' own types, as far as KubeBlocks' objects embed them.

use super::*;

pub(super) const QUANTITIES: Rule = Rule::of(Shape::Map(&QUANTITY));
pub(super) const RESOURCE_CLAIMS: Rule = by_name(&mapping! { name: NEEDED });
pub(super) const RESOURCES: Rule =
    mapping! { claims: RESOURCE_CLAIMS, limits: QUANTITIES, requests: QUANTITIES };
pub(super) const CLAIM_RESOURCES: Rule =
    mapping! { claims: RESOURCE_CLAIMS.only(LEGACY), limits: QUANTITIES, requests: QUANTITIES };

pub(super) const KEY_REFERENCE: Rule = mapping! { key: NEEDED, name: TEXT, optional: FLAG };
pub(super) const FIELD_REFERENCE: Rule = mapping! { apiVersion: TEXT, fieldPath: NEEDED };
pub(super) const RESOURCE_REFERENCE: Rule =
    mapping! { containerName: TEXT, divisor: QUANTITY, resource: NEEDED };
pub(super) const NAME_AND_VALUE: Rule = mapping! { name: NEEDED, value: NEEDED };

pub(super) const ENV: Rule = list(&VARIABLE);
pub(super) const RESTORE_ENV: Rule = list(&VARIABLE.open());

const VARIABLE: Rule = mapping! {
    name: NEEDED,
    value: TEXT,
    valueFrom: mapping! {
        configMapKeyRef: KEY_REFERENCE, secretKeyRef: KEY_REFERENCE,
        fieldRef: FIELD_REFERENCE, resourceFieldRef: RESOURCE_REFERENCE,
    },
};

const EXPRESSIONS: Rule = list(&mapping! { key: NEEDED, operator: NEEDED, values: TEXTS });
pub(super) const SELECTOR: Rule = mapping! { matchExpressions: EXPRESSIONS, matchLabels: TEXT_MAP };
const NODE_TERM: Rule = mapping! { matchExpressions: EXPRESSIONS, matchFields: EXPRESSIONS };

const NODE_AFFINITY: Rule = mapping! {
    preferredDuringSchedulingIgnoredDuringExecution:
        list(&mapping! { preference: NODE_TERM.required(), weight: INTEGER.required() }),
    requiredDuringSchedulingIgnoredDuringExecution: mapping! { nodeSelectorTerms: list(&NODE_TERM).required() },
};

const POD_TERM: Rule = mapping! {
    labelSelector: SELECTOR, namespaceSelector: SELECTOR, namespaces: TEXTS, topologyKey: NEEDED,
    matchLabelKeys: TEXTS.only(V1), mismatchLabelKeys: TEXTS.only(V1),
};

const POD_AFFINITY: Rule = mapping! {
    preferredDuringSchedulingIgnoredDuringExecution:
        list(&mapping! { podAffinityTerm: POD_TERM.required(), weight: INTEGER.required() }),
    requiredDuringSchedulingIgnoredDuringExecution: list(&POD_TERM),
};

pub(super) const TOLERATIONS: Rule =
    list(&mapping! { effect: TEXT, key: TEXT, operator: TEXT, tolerationSeconds: LONG, value: TEXT });

pub(super) const SCHEDULING: Rule = mapping! {
    affinity: mapping! { nodeAffinity: NODE_AFFINITY, podAffinity: POD_AFFINITY, podAntiAffinity: POD_AFFINITY },
    nodeName: TEXT, nodeSelector: TEXT_MAP, schedulerName: TEXT,
    tolerations: TOLERATIONS,
    topologySpreadConstraints: list(&mapping! {
        labelSelector: SELECTOR, matchLabelKeys: TEXTS, maxSkew: INTEGER.required(), minDomains: INTEGER,
        nodeAffinityPolicy: TEXT, nodeTaintsPolicy: TEXT, topologyKey: NEEDED, whenUnsatisfiable: NEEDED,
    }),
};

const PORT: Rule = mapping! {
    appProtocol: TEXT, name: TEXT, nodePort: INTEGER, port: INTEGER.required(), protocol: TEXT.default("TCP"),
    targetPort: INTEGER_OR_TEXT,
};
pub(super) const PORTS: Rule = keyed(&PORT, &["port", "protocol"]);

pub(super) const SERVICE_SPEC: Rule = mapping! {
    type: TEXT, ports: PORTS, selector: TEXT_MAP,
    clusterIP: TEXT, clusterIPs: TEXTS, ipFamilies: TEXTS, ipFamilyPolicy: TEXT,
    externalIPs: TEXTS, externalName: TEXT, externalTrafficPolicy: TEXT, internalTrafficPolicy: TEXT,
    allocateLoadBalancerNodePorts: FLAG, healthCheckNodePort: INTEGER, publishNotReadyAddresses: FLAG,
    loadBalancerClass: TEXT, loadBalancerIP: TEXT, loadBalancerSourceRanges: TEXTS,
    sessionAffinity: TEXT, sessionAffinityConfig: mapping! { clientIP: mapping! { timeoutSeconds: INTEGER } },
};

pub(super) const DNS_CONFIG: Rule =
    mapping! { nameservers: TEXTS, options: list(&mapping! { name: TEXT, value: TEXT }), searches: TEXTS };
