// The KubeBlocks release under test, and how it spells its objects.

import { API_VERSIONS, type KindName } from '../../sandbox/index.ts';

/** As `--release` takes it. */
export const RELEASE = process.env['KUBEBLOCKS_RELEASE'] ?? 'main';

/** Before 1.0 the API is `v1alpha1`, and requests belong to the `apps` group. */
export const isAlpha = RELEASE.startsWith('0.');

/**
 * This release hangs once a pod outlives its template, the default one included. Whether several such pods all go
 * in time depends on how many of its writes conflict, so no series removes them there.
 */
export const racesOverTemplates = RELEASE === '1.0.2';

export const SHARDINGS = isAlpha ? 'shardingSpecs' : 'shardings';

export function typeOf(kind: KindName | 'ComponentVersion') {
  const current = API_VERSIONS[kind === 'ComponentVersion' ? 'Cluster' : kind];
  const alpha = current.replace(/^operations/, 'apps').replace(/(kubeblocks\.io\/v1)$/, '$1alpha1');
  return { apiVersion: isAlpha ? alpha : current, kind };
}
