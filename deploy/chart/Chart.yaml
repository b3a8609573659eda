apiVersion: v2
name: podplan
description: An admission webhook and a controller for KubeBlocks HorizontalScaling requests
type: application
version: 0.1.0
appVersion: 0.1.0
keywords: [kubeblocks, database, scaling]
