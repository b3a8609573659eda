// Seeded choices, and what they choose among.

import { createHash } from 'node:crypto';
import { componentOf } from './mirror.ts';

const SEED = process.env.PEER_SEED ?? '1';

/** A function that picks from a list. The same seed and key always give the same picks. */
export function picker(key) {
  let draws = 0;
  return (list) => list[createHash('sha256').update(`${SEED}/${key}/${draws++}`).digest().readUInt32BE() % list.length];
}

/** Picks a kind of move and then a move, until one finds something to work on and gives a result. */
export function draw(kinds, situation) {
  for (;;) {
    const result = situation.pick(situation.pick(kinds))(situation);
    if (result) return result;
  }
}

/** What a move may know of one component or sharding. */
export function situationOf({ pick, step, name, view, stage }, target) {
  const spec = target.template ?? target;
  const pods = view.all('Pod').filter((pod) => componentOf(pod) === target.name);
  const shards = view.all('Component').filter(({ metadata }) => metadata.name.startsWith(`${name}-${target.name}-`));
  const oneOf = (objects) => pick(objects.map(({ metadata }) => metadata.name).sort());
  return {
    pick,
    step,
    target,
    spec,
    has: (field) => stage.fields.has(field),
    prefix: `${name}-${target.name}`,
    replicas: spec.replicas,
    shards: target.shards,
    shard: target.shards && oneOf(shards),
    pod: oneOf(pods),
    offline: pick(spec.offlineInstances ?? []),
    template: pick(spec.instances ?? []),
  };
}
