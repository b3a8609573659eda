// Seeded changes that restart pods, change disks, stop, start, upgrade or delete, and the Clusters that they are made to.

import { draw, picker, situationOf } from './chance.ts';
import { claim, cluster, component, retention, targetsOf } from './clusters.ts';
import { VERSIONS, WITH_ROLES } from './definitions.ts';
import { recounting, retaining, seededEdit } from './edits.ts';
import { RELEASE, isAlpha } from './release.ts';
import { grow, shrink } from './steps.ts';

export const sized = (cpu, memory = '1Gi') => ({ limits: { cpu, memory }, requests: { cpu, memory } });
export const zone = (value) => ({ nodeSelector: { zone: value } });

/** Before 1.1 a Cluster never comes up if a template's claim is larger than its component's. */
const ownDisk = isAlpha || RELEASE.startsWith('1.0.') ? {} : { volumeClaimTemplates: [claim('data', { storage: '3Gi' })] };

export function variedCluster(index) {
  const name = `mix${index}`;
  const pick = picker(`${name}/spec`);
  const overrides = [{}, { resources: sized('2') }, { env: [{ name: 'TZ', value: 'CET' }] }, { schedulingPolicy: zone('a') }, ownDisk];
  const member = (memberName, sizes) =>
    component(memberName, {
      componentDef: pick(['plain', 'ordered', 'ordered', 'voting', 'voting', 'voting', 'brisk', 'wide', 'recreating']),
      replicas: pick(sizes),
      serviceVersion: pick(VERSIONS.slice(0, 2)),
      resources: pick([sized('1'), sized('1'), sized('1'), { requests: { cpu: '500m' } }, undefined]),
      instances: pick([undefined, [{ name: 'big', ...pick(overrides) }]]),
      volumeClaimTemplates: [claim('data', { storage: '2Gi', storageClassName: pick([undefined, undefined, 'fast', 'standard', 'fast', 'fixed']) }), ...pick([[], [], [claim('log')]])],
      ...pick([{}, {}, {}, retention('Retain', 'Delete'), retention('Delete', 'Retain')]),
    });
  const single = () => ({ componentSpecs: [member('db', [1, 2, 2, 3, 3, 3])] });
  const pair = () => ({ componentSpecs: [member('db', [2]), member('proxy', [1])] });
  const sharded = () => ({ shardings: [{ name: 'part', shards: 2, template: member('part', [1, 2]) }] });
  return cluster(name, pick([single, single, single, single, pair, sharded])());
}

const gibibytes = ({ spec }) => Number.parseInt(spec.resources.requests.storage);
const resize = (disk, by) => (disk.spec.resources.requests.storage = `${gibibytes(disk) + by}Gi`);
const diskOf = ({ pick, spec }) => pick(spec.volumeClaimTemplates ?? []);
const anySize = (pick) => sized(pick(['1', '2', '1500m']), pick(['1Gi', '1Gi', '2Gi']));
/** Before 1.0 a member with a role joins and leaves through its sidecar, which does not run here. */
const canScale = ({ spec }) => !spec.stop && !(isAlpha && WITH_ROLES.includes(spec.componentDef));

const podFields = [
  ({ spec, pick }) => (spec.resources = anySize(pick)),
  ({ spec, pick }) => (spec.resources = anySize(pick)),
  ({ spec }) => spec.resources?.limits?.cpu === '1' && (spec.resources = sized('1000m', spec.resources.limits.memory.replace('1Gi', '1024Mi'))),
  ({ spec, pick }) => (spec.resources = { requests: { cpu: pick(['250m', '500m']) } }),
  ({ spec, pick }) => (spec.env = pick([[], [{ name: 'TZ', value: 'UTC' }], [{ name: 'TZ', value: 'EST' }, { name: 'LANG', value: 'C' }]])),
  ({ spec, step }) => (spec.env = [{ name: 'NODE', valueFrom: { fieldRef: { fieldPath: step % 2 ? 'spec.nodeName' : 'metadata.name' } } }]),
  ({ spec, pick }) => (spec.schedulingPolicy = zone(pick(['a', 'b']))),
  ({ spec, step }) => (spec.schedulingPolicy = { ...spec.schedulingPolicy, tolerations: [{ key: `pool${step}`, operator: 'Exists' }] }),
  ({ cluster, pick }) => (cluster.schedulingPolicy = zone(pick(['a', 'c']))),
  ({ spec, step }) => (spec.volumes = [{ name: `scratch${step}`, emptyDir: {} }]),
  ({ spec, pick }) => (spec.serviceVersion = pick(VERSIONS)),
  ({ spec, pick }) => (spec.serviceVersion = pick(VERSIONS)),
  ({ spec, has, pick }) => has('network') && (spec.network = { dnsPolicy: pick(['Default', 'ClusterFirst']) }),
];

const templateFields = [
  ({ template, pick }) => template && (template.resources = anySize(pick)),
  ({ template }) => template?.resources && delete template.resources,
  ({ template, step }) => template && (template.env = [{ name: 'TZ', value: `GMT+${step}` }]),
  ({ template, pick }) => template && (template.schedulingPolicy = zone(pick(['a', 'b']))),
  ({ template, step }) => template && (template.labels = { tier: `t${step}` }),
  ({ template, has, pick }) => template && has('instances.serviceVersion') && (template.serviceVersion = pick(VERSIONS)),
  ({ template, has, pick }) => template && has('instances.image') && (template.image = `registry.example/db:${pick(VERSIONS)}`),
];

const quietFields = [
  ({ spec, step }) => (spec.labels = { team: `t${step}` }),
  ({ spec, step }) => (spec.annotations = { note: `n${step}` }),
  ({ spec }) => Object.assign(spec, { disableExporter: !spec.disableExporter }),
  ({ spec, pick }) => (spec.parallelPodManagementConcurrency = pick([1, 2, '50%'])),
  ({ cluster, pick }) => (cluster.terminationPolicy = pick(['Delete', 'WipeOut', 'WipeOut', 'DoNotTerminate', ...(isAlpha ? ['Halt'] : [])])),
  ...retaining,
];

const policies = [
  ({ spec, pick }) => (spec.podUpdatePolicy = pick(['StrictInPlace', 'PreferInPlace', ...(isAlpha ? ['Recreate'] : [])])),
  ({ spec, has, pick }) => has('podUpgradePolicy') && (spec.podUpgradePolicy = pick(['StrictInPlace', 'PreferInPlace'])),
  ({ spec, has, pick }) => has('updateStrategy') && (spec.updateStrategy = pick(['Serial', 'Parallel', 'BestEffortParallel'])),
  ({ spec, pick }) => {
    const limits = pick([{ maxUnavailable: 2 }, { maxUnavailable: '100%' }, { maxUnavailable: 1 }, isAlpha ? { partition: 1 } : { replicas: 1 }]);
    return (spec.instanceUpdateStrategy = isAlpha ? limits : pick([{ type: 'RollingUpdate', rollingUpdate: limits }, { rollingUpdate: limits }, { type: 'OnDelete' }]));
  },
];

const growDisk = (at) => diskOf(at) && resize(diskOf(at), at.pick([1, 2]));
const disks = [
  growDisk,
  growDisk,
  growDisk,
  ({ template }) => template?.volumeClaimTemplates && resize(template.volumeClaimTemplates[0], 1),
  ({ spec, step }) => spec.volumeClaimTemplates.length < 3 && spec.volumeClaimTemplates.push(claim(`extra${step}${spec.volumeClaimTemplates.length}`)),
  ({ spec }) => spec.volumeClaimTemplates.length > 1 && spec.volumeClaimTemplates.pop(),
  (at) => (diskOf(at).name = `store${at.step}${at.pick([...'abcdefgh'])}`),
  // A request is checked against whichever claim comes first, so claims that differ in whether they can grow would be a race.
  ({ spec: { volumeClaimTemplates: [{ spec }] }, pick }) => spec.storageClassName !== 'fixed' && (spec.storageClassName = pick(['fast', 'standard'])),
  (at) => (diskOf(at).labels = { backup: `b${at.step}` }),
];

const counts = recounting.map((move) => (at) => canScale(at) && move(at));
const stopping = [({ spec }) => Object.assign(spec, { stop: !spec.stop })];
const mistakes = [
  ({ spec }) => (spec.serviceVersion = '9.9.9'),
  ({ spec: { volumeClaimTemplates: [disk] } }) => gibibytes(disk) > 1 && resize(disk, -1),
];

const EDITS = [podFields, podFields, podFields, podFields, templateFields, templateFields, quietFields, quietFields, policies, disks, disks, disks, counts, counts];

const asked = (type, field, entry) => ({ target }) => ({ type, [field]: [{ componentName: target.name, ...entry }] });
const upgrade = ({ target }, entry) => ({ type: 'Upgrade', upgrade: { components: [{ componentName: target.name, ...entry }] } });
const expansion = (at, disk, by) =>
  asked('VolumeExpansion', 'volumeExpansion', { volumeClaimTemplates: [{ name: disk.name, storage: `${gibibytes(disk) + by}Gi` }] })(at);
const start = [() => ({ type: 'Start' }), asked('Start', 'start')];

const REQUESTS = [
  [
    (at) => asked('VerticalScaling', 'verticalScaling', anySize(at.pick))(at),
    (at) => asked('VerticalScaling', 'verticalScaling', at.pick([{ requests: { cpu: '750m' } }, { limits: { memory: '4Gi' } }]))(at),
    (at) => at.template && asked('VerticalScaling', 'verticalScaling', { instances: [{ name: at.template.name, ...anySize(at.pick) }] })(at),
  ],
  [(at) => expansion(at, diskOf(at), at.pick([1, 1, 2, 3, 0]))],
  [asked('Restart', 'restart')],
  [(at) => upgrade(at, { serviceVersion: at.pick(VERSIONS) })],
  [() => ({ type: 'Stop' }), asked('Stop', 'stop')],
  [
    (at) => canScale(at) && asked('HorizontalScaling', 'horizontalScaling', at.replicas > 2 ? shrink(1) : grow(1))(at),
    (at) => gibibytes(diskOf(at)) > 1 && expansion(at, at.spec.volumeClaimTemplates[0], -1),
    asked('VerticalScaling', 'verticalScaling', { requests: { cpu: '4' }, limits: { cpu: '2' } }),
    asked('Restart', 'restart', { componentName: 'missing' }),
    (at) => at.pod && asked('Switchover', 'switchover', { instanceName: at.pod })(at),
    (at) => at.pod && asked('RebuildInstance', 'rebuildFrom', { inPlace: false, instances: [{ name: at.pod }] })(at),
    ...start,
  ],
];

export function seededChange(scene) {
  const { pick } = scene;
  const targets = targetsOf(scene.spec);
  const request = (kinds) => scene.request(draw(kinds, situationOf(scene, pick(targets))));
  const edit = (...first) => seededEdit(scene, [...first, ...Array.from({ length: pick([1, 2, 2, 3]) - first.length }, () => EDITS)]);
  const isStopped = targets.some((target) => (target.template ?? target).stop);
  const usual = [edit, edit, edit, edit, edit, edit, edit, ...Array(6).fill(() => request(REQUESTS)), () => edit([stopping]), () => edit([mistakes, EDITS[0]])];
  return pick(isStopped ? [() => request([start]), () => request([start]), () => edit([stopping]), pick(usual)] : usual)();
}
