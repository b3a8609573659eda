apiVersion: v2
name: podplan
description: An admission webhook for changes to KubeBlocks databases, and a controller for their horizontal scaling
type: application
version: 0.1.0
appVersion: 0.1.0
keywords: [kubeblocks, database, scaling]
