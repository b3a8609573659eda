// Restarts, disks and deletions that chance would seldom draw. Each series is a Cluster's spec and then its steps.

import { sized } from './changes.ts';
import { claim, db, part } from './clusters.ts';
import { isAlpha } from './release.ts';
import { ask, edit, editCluster, growClaim, remove, sicken, submit } from './steps.ts';

const three = (componentDef, fields) => db({ componentDef, replicas: 3, resources: sized('1'), ...fields });
const two = (fields) => db({ replicas: 2, resources: sized('1'), ...fields });
const moreCpu = edit({ resources: sized('2') });
const newVersion = edit({ serviceVersion: '1.1.0' });
const elect = (pod) => (scene) => scene.elect(`${scene.name}-${pod}`);
const restart = ask('Restart', 'restart');
const upgrade = (entry) => submit({ type: 'Upgrade', upgrade: { components: [{ componentName: 'db', ...entry }] } });
const expand = (storage, name = 'data') => ask('VolumeExpansion', 'volumeExpansion', { volumeClaimTemplates: [{ name, storage }] });
const rebuild = (name, rest) => ask('RebuildInstance', 'rebuildFrom', { inPlace: false, instances: [{ name }] }, rest);
const disk = (fields) => ({ volumeClaimTemplates: [claim('data', fields)] });
const ending = (terminationPolicy) => [{ ...two(), terminationPolicy }, remove];

export const ROLLOUT_CORNERS = {
  'leader-last': [three('voting'), elect('db-2'), moreCpu, elect('db-1'), newVersion, restart],
  'leader-in-template': [three('voting', { instances: [{ name: 'big' }] }), elect('db-big-0'), restart, elect('db-1'), moreCpu],
  'two-templates': [three('ordered', { instances: [{ name: 'a' }, { name: 'z' }] }), moreCpu],
  'sick-first': [three('ordered'), sicken('$-db-0'), moreCpu],
  'sick-last': [three('plain'), sicken('$-db-2'), moreCpu],
  'sick-version': [three('plain'), sicken('$-db-1'), newVersion],
  'sick-restart': [two(), sicken('$-db-1'), restart],
  'sick-stop': [three('ordered'), sicken('$-db-0'), submit({ type: 'Stop' })],
  'sick-delete': [two(), sicken('$-db-0'), remove],
  rebuilt: [two(), sicken('$-db-0'), rebuild('$-db-0', { force: true })],
  'rebuilt-unforced': [two(), rebuild('$-db-7'), sicken('$-db-1'), rebuild('$-db-1')],
  'no-switchover': [three('voting'), ask('Switchover', 'switchover', { instanceName: isAlpha ? '*' : '$-db-0' })],
  strict: [two({ podUpdatePolicy: 'StrictInPlace' }), newVersion, restart],
  'strict-upgrade': [two({ podUpgradePolicy: 'StrictInPlace', componentDef: 'recreating' }), newVersion],
  recreated: [two({ componentDef: 'recreating' }), newVersion, edit({ labels: { team: 'a' } }), edit({ annotations: { note: 'a' } })],
  'on-delete': [two({ instanceUpdateStrategy: { type: 'OnDelete' } }), edit({ replicas: 3 }), restart],
  'other-definition': [two(), edit({ componentDef: 'limited' }), upgrade({ componentDefinitionName: 'optional' }), upgrade({ serviceVersion: '' })],
  'unknown-version': [two(), upgrade({ serviceVersion: '9.9.9' })],
  'unknown-definition': [two(), edit({ componentDef: 'missing' })],
  'latest-version': [two({ serviceVersion: '1.0.0' }), edit({ serviceVersion: '' }), upgrade({ serviceVersion: '1.0.0' })],
  // A request is checked against whichever claim comes first, so a size between two claims' sizes would be a race.
  'expand-to-grown': [two(), growClaim('data-$-db-0'), expand('5Gi'), expand('6144Mi'), expand('7Gi', 'log')],
  'expand-stopped': [two(), submit({ type: 'Stop' }), edit(disk({ storage: '2Gi' })), submit({ type: 'Start' })],
  'expand-shards': [part({ shards: 2 }), expand('2Gi'), ask('Restart', 'restart')],
  'class-and-out': [two(), edit({ replicas: 3, ...disk({ storageClassName: 'fixed' }) }), edit(disk({ storageClassName: 'fixed', storage: '2Gi' }))],
  'first-disk': [two({ volumeClaimTemplates: undefined }), edit(disk()), restart, edit({ volumeClaimTemplates: [] }), restart, remove],
  'stopped-delete': [two(), submit({ type: 'Stop' }), remove],
  protected: [two(), editCluster({ terminationPolicy: 'DoNotTerminate' }), remove],
  'wiped-out': ending('WipeOut'),
  halted: ending('Halt'),
};
