//! Kubernetes' volumes and claims.

use super::kubernetes::{CLAIM_RESOURCES, FIELD_REFERENCE, RESOURCE_REFERENCE, SELECTOR};
use super::*;

pub(super) const CLAIM_SPEC: Rule = mapping! {
    accessModes: TEXTS, resources: CLAIM_RESOURCES, selector: SELECTOR,
    storageClassName: TEXT, volumeMode: TEXT, volumeName: TEXT, volumeAttributesClassName: TEXT.only(V1),
    dataSource: mapping! { apiGroup: TEXT, kind: NEEDED, name: NEEDED },
    dataSourceRef: mapping! { apiGroup: TEXT, kind: NEEDED, name: NEEDED, namespace: TEXT },
};

pub(super) const MOUNTS: Rule = list(&mapping! {
    name: NEEDED, mountPath: NEEDED, mountPropagation: TEXT, readOnly: FLAG, subPath: TEXT, subPathExpr: TEXT,
});

const SECRET_NAME: Rule = mapping! { name: TEXT };
const KEY_PATHS: Rule = list(&mapping! { key: NEEDED, mode: INTEGER, path: NEEDED });
const PROJECTED_KEYS: Rule = mapping! { items: KEY_PATHS, name: TEXT, optional: FLAG };
const POD_FIELDS: Rule = list(
    &mapping! { fieldRef: FIELD_REFERENCE, mode: INTEGER, path: NEEDED, resourceFieldRef: RESOURCE_REFERENCE },
);

pub(super) const CONFIG_MAP: Rule =
    mapping! { defaultMode: INTEGER, items: KEY_PATHS, name: TEXT, optional: FLAG };
pub(super) const SECRET: Rule =
    mapping! { defaultMode: INTEGER, items: KEY_PATHS, optional: FLAG, secretName: TEXT };

const PROJECTION: Rule = mapping! {
    clusterTrustBundle:
        mapping! { labelSelector: SELECTOR, name: TEXT, optional: FLAG, path: NEEDED, signerName: TEXT }.only(V1),
    configMap: PROJECTED_KEYS,
    downwardAPI: mapping! { items: POD_FIELDS },
    secret: PROJECTED_KEYS,
    serviceAccountToken: mapping! { audience: TEXT, expirationSeconds: LONG, path: NEEDED },
};

const EPHEMERAL_CLAIM: Rule = mapping! {
    metadata: mapping! { annotations: TEXT_MAP, finalizers: TEXTS, labels: TEXT_MAP, name: TEXT, namespace: TEXT },
    spec: CLAIM_SPEC.required(),
};

pub(super) const VOLUMES: Rule = list(&mapping! {
    name: NEEDED,
    configMap: CONFIG_MAP,
    csi: mapping! {
        driver: NEEDED, fsType: TEXT, nodePublishSecretRef: SECRET_NAME, readOnly: FLAG, volumeAttributes: TEXT_MAP,
    },
    downwardAPI: mapping! { defaultMode: INTEGER, items: POD_FIELDS },
    emptyDir: mapping! { medium: TEXT, sizeLimit: QUANTITY },
    ephemeral: mapping! { volumeClaimTemplate: EPHEMERAL_CLAIM },
    hostPath: mapping! { path: NEEDED, type: TEXT },
    nfs: mapping! { path: NEEDED, readOnly: FLAG, server: NEEDED },
    persistentVolumeClaim: mapping! { claimName: NEEDED, readOnly: FLAG },
    projected: mapping! { defaultMode: INTEGER, sources: list(&PROJECTION) },
    secret: SECRET,

    awsElasticBlockStore: mapping! { fsType: TEXT, partition: INTEGER, readOnly: FLAG, volumeID: NEEDED },
    azureDisk:
        mapping! { cachingMode: TEXT, diskName: NEEDED, diskURI: NEEDED, fsType: TEXT, kind: TEXT, readOnly: FLAG },
    azureFile: mapping! { readOnly: FLAG, secretName: NEEDED, shareName: NEEDED },
    cephfs: mapping! {
        monitors: TEXTS.required(), path: TEXT, readOnly: FLAG, secretFile: TEXT, secretRef: SECRET_NAME, user: TEXT,
    },
    cinder: mapping! { fsType: TEXT, readOnly: FLAG, secretRef: SECRET_NAME, volumeID: NEEDED },
    fc: mapping! { fsType: TEXT, lun: INTEGER, readOnly: FLAG, targetWWNs: TEXTS, wwids: TEXTS },
    flexVolume: mapping! { driver: NEEDED, fsType: TEXT, options: TEXT_MAP, readOnly: FLAG, secretRef: SECRET_NAME },
    flocker: mapping! { datasetName: TEXT, datasetUUID: TEXT },
    gcePersistentDisk: mapping! { fsType: TEXT, partition: INTEGER, pdName: NEEDED, readOnly: FLAG },
    gitRepo: mapping! { directory: TEXT, repository: NEEDED, revision: TEXT },
    glusterfs: mapping! { endpoints: NEEDED, path: NEEDED, readOnly: FLAG },
    iscsi: mapping! {
        chapAuthDiscovery: FLAG, chapAuthSession: FLAG, fsType: TEXT, initiatorName: TEXT, iqn: NEEDED,
        iscsiInterface: TEXT, lun: INTEGER.required(), portals: TEXTS, readOnly: FLAG, secretRef: SECRET_NAME,
        targetPortal: NEEDED,
    },
    photonPersistentDisk: mapping! { fsType: TEXT, pdID: NEEDED },
    portworxVolume: mapping! { fsType: TEXT, readOnly: FLAG, volumeID: NEEDED },
    quobyte: mapping! { group: TEXT, readOnly: FLAG, registry: NEEDED, tenant: TEXT, user: TEXT, volume: NEEDED },
    rbd: mapping! {
        fsType: TEXT, image: NEEDED, keyring: TEXT, monitors: TEXTS.required(), pool: TEXT, readOnly: FLAG,
        secretRef: SECRET_NAME, user: TEXT,
    },
    scaleIO: mapping! {
        fsType: TEXT, gateway: NEEDED, protectionDomain: TEXT, readOnly: FLAG, secretRef: SECRET_NAME.required(),
        sslEnabled: FLAG, storageMode: TEXT, storagePool: TEXT, system: NEEDED, volumeName: TEXT,
    },
    storageos:
        mapping! { fsType: TEXT, readOnly: FLAG, secretRef: SECRET_NAME, volumeName: TEXT, volumeNamespace: TEXT },
    vsphereVolume: mapping! { fsType: TEXT, storagePolicyID: TEXT, storagePolicyName: TEXT, volumePath: NEEDED },
});
