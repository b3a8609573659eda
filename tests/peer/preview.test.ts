// KubeBlocks does the work, and podplan only predicts. Changes are recorded first and judged afterwards, so
// recordings that were saved can be judged again with no manager.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { ONLY, SERIES, runCampaign } from './campaign.ts';
import { judgeAll } from './judge.ts';
import { skip } from './manager.ts';
import { load, save } from './recordings.ts';
import { RELEASE } from './release.ts';
import { Stage } from './stage.ts';

const { PEER_SAVE, PEER_REPLAY } = process.env;

const AT_LEAST = { counts: 200, changes: 300, following: 40 };

for (const [set, minimum] of Object.entries(AT_LEAST)) {
  test(`KubeBlocks ${RELEASE} makes ${set} as the preview said`, { skip: !PEER_REPLAY && skip }, async (t) => {
    const file = `peer-${RELEASE}-${set}.jsonl.gz`;
    const recordings = PEER_REPLAY ? load(join(PEER_REPLAY, file)) : await record(t, SERIES[set], PEER_SAVE && join(PEER_SAVE, file));
    await judgeAll(t, recordings, 'kubeBlocks');
    if (!ONLY) assert.ok(recordings.length >= minimum, `only ${recordings.length} changes were made`);
  });
}

async function record(t, series, path) {
  const stage = await Stage.start();
  const { recordings, errors } = await runCampaign(stage, series).finally(() => stage.stop());
  if (path) save(path, recordings);
  await t.test('every series is played to its end', () => assert.deepEqual(errors, []));
  return recordings;
}
