// podplan's controller runs the requests, and KubeBlocks' other controllers make the pods.

import { after, before, describe, test } from 'node:test';
import { concurrency, runCampaign } from './campaign.ts';
import { skip } from './manager.ts';
import { Stage } from './stage.ts';

describe('podplan in the place of the operations controller', { skip }, () => {
  let stage;
  before(async () => (stage = await Stage.start('exclusive')));
  after(() => stage?.stop());

  test('runs the same requests as the preview said', { concurrency }, (t) =>
    runCampaign(t, stage, (trial) => trial.underPodplan(), ['succeeded', 'refused']));
});
