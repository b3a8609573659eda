// Requests that make their change, and may then wait for pods, claims or resources that never come.

import { sized } from './changes.ts';
import { claim, db, part, range, targetsOf } from './clusters.ts';
import { isAlpha } from './release.ts';
import { ask, edit, submit } from './steps.ts';

const two = (fields) => db({ replicas: 2, resources: sized('1'), ...fields });
const three = (fields) => two({ replicas: 3, ...fields });
const hot = (fields) => part({ shards: 2, shardTemplates: [{ name: 'hot', shards: 1, ...fields }] }, { resources: sized('1') });
const big = (fields) => ({ name: 'big', ...fields });
const owning = big({ resources: sized('2') });

const resize = (entry) => ask('VerticalScaling', 'verticalScaling', entry);
const expand = ask('VolumeExpansion', 'volumeExpansion', { volumeClaimTemplates: [{ name: 'data', storage: '2Gi' }] });
const upgrade = (scene) =>
  submit({ type: 'Upgrade', upgrade: { components: [{ componentName: targetsOf(scene.spec)[0].name, serviceVersion: '1.1.0' }] } })(scene);

const SHAPES = {
  none: two({ componentDef: 'optional', replicas: 0 }),
  gaps: three({ instances: [big({ replicas: 2 })], offlineInstances: ['$-db-0', '$-db-big-1'] }),
  unused: two({ instances: [big({ replicas: 0 })] }),
  templated: two({ instances: [big({ replicas: 2 })] }),
  sharded: part({ shards: 2 }, { replicas: 2, resources: sized('1'), instances: [owning] }),
  flat: three({ flatInstanceOrdinal: true, instances: [big()] }),
  ranged: three({ instances: [big({ ordinals: range(8, 12) })] }),
  numbered: two({ ordinals: range(5, 9) }),
  'numbered-mixed': three({ ordinals: range(5, 9), instances: [big()] }),
  'hot-count': hot({ replicas: 2 }),
  'hot-size': hot({ resources: sized('2') }),
};
const REQUESTS = {
  resize: [resize(sized('3'))],
  restart: [ask('Restart', 'restart')],
  upgrade: [upgrade],
  expand: [expand],
  stop: [submit({ type: 'Stop' }), submit({ type: 'Start' })],
};
const crossed = Object.entries(SHAPES).flatMap(([shape, spec]) =>
  Object.entries(REQUESTS).map(([request, steps]) => [`follow-${shape}-${request}`, [spec, ...steps]]),
);

export const FOLLOWING_CORNERS = {
  // 0.9 fails an expansion where it finds no claim, and a file cannot show that there is none. The plan only warns.
  ...Object.fromEntries(crossed.filter(([name]) => !(isAlpha && name === 'follow-none-expand'))),
  'follow-hot-disk': [hot({ volumeClaimTemplates: [claim('data')] }), expand],
  'follow-named-disk': [two({ volumeClaimTemplates: [claim('data', { persistentVolumeClaimName: 'disk-$' })] }), expand],
  'follow-new-disk': [two({ volumeClaimTemplates: [claim('log')] }), edit({ volumeClaimTemplates: [claim('log'), claim('data')] }), expand],
  'follow-second': [three({ instances: [owning, { ...owning, name: 'huge' }] }), resize({ instances: [big(sized('3')), { name: 'huge', ...sized('4') }] })],
  'follow-partition': [three({ instanceUpdateStrategy: isAlpha ? { partition: 1 } : { rollingUpdate: { replicas: 1 } } }), edit({ labels: { team: 'a' } })],
  'follow-stale': [two({ instanceUpdateStrategy: { type: 'OnDelete' } }), edit({ stop: true }), edit({ stop: false, env: [{ name: 'A', value: 'b' }] })],
  'follow-pinned': [two({ instances: [big({ compDef: 'plain', serviceVersion: '1.0.0' })] }), upgrade],
  'follow-pinned-apart': [two({ instances: [big({ compDef: 'plain', serviceVersion: '2.0.0' })] }), upgrade],
  'follow-pinned-alike': [two({ instances: [big({ compDef: 'plain', serviceVersion: '1.1.0' })] }), upgrade],
  'follow-image': [two({ instances: [big({ image: 'registry.example/own:1' })] }), upgrade],
  'follow-no-pod': [two({ instances: [{ ...owning, replicas: 2 }] }), resize(sized('2')), resize(sized('3'))],
  'follow-heir': [two({ instances: [owning, { name: 'heir' }] }), resize(sized('3'))],
  'follow-empty': [two({ instances: [owning, { name: 'heir', resources: {} }] }), resize(sized('3'))],
  'follow-both': [two({ instances: [owning] }), resize({ ...sized('3'), instances: [big(sized('3'))] }), resize({ ...sized('1'), instances: [big(sized('2'))] })],
  'follow-limit': [two({ instances: [owning] }), resize({ instances: [big({ limits: { cpu: '3' } })] })],
  'follow-zero': [two(), resize({ limits: { cpu: '2' }, requests: { cpu: '0' } })],
  'follow-flat-rest': [three({ flatInstanceOrdinal: true, instances: [{ ...owning, ordinals: { discrete: [0] } }] }), resize(sized('3'))],
};
