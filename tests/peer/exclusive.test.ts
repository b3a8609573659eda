// podplan's controller runs the requests, and KubeBlocks' other controllers make the pods.

import { after, before, describe, test } from 'node:test';
import { assertCarriesOutRequests, skip } from './controller.ts';
import { Stage } from './stage.ts';

describe('podplan in the place of the operations controller', { skip }, () => {
  let stage;
  before(async () => (stage = await Stage.start('exclusive')));
  after(() => stage?.stop());

  test('runs requests as the preview said', (t) => assertCarriesOutRequests(t, stage));
});
