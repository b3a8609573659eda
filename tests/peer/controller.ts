// What the controller's two modes are both held to.

import assert from 'node:assert/strict';
import { ONLY, SERIES, runCampaign } from './campaign.ts';
import { TAKEN } from './clusters.ts';
import { judgeAll } from './judge.ts';
import { skip as noManager } from './manager.ts';
import { isAlpha } from './release.ts';

export const skip = noManager || (isAlpha && 'the controller needs KubeBlocks 1.0 or later');

export async function assertCarriesOutRequests(t, stage) {
  const { recordings, errors } = await runCampaign(stage, SERIES.requests);
  const { finished, refused } = await judgeAll(t, recordings, 'podplan');
  assert.deepEqual(errors, []);
  for (const { id, observed } of recordings) {
    if (observed.stored) assert.equal(TAKEN in observed.requestLabels, stage.mode === 'exclusive', id);
  }
  if (!ONLY) assert.ok(finished >= 100 && refused >= 20, 'too few requests ran');
}
