import assert from "node:assert/strict";
import { test } from "node:test";
import { fold } from "../../www/src/map/fold.ts";

const FATES = ["kept", "created", "deleted", "offline"];

test("folding loses no pod, sets pinned ones apart and stays small", () => {
  let seed = 1;
  const below = (limit) => (seed = (seed * 48_271) % 2_147_483_647) % limit;
  for (let round = 0; round < 500; round++) {
    const runs = [];
    for (let left = 1 + below(round % 2 ? 5 : 300), next = 0; left > 0; left--) {
      const first = next + below(2);
      next = first + 1 + below(below(2) ? 3 : 1000);
      runs.push({ first, last: next - 1, fate: FATES[below(4)] });
    }
    const pinned = runs[below(runs.length)];
    const cells = fold(runs, [pinned.last, 1e9]);

    for (const fate of FATES) {
      const expected = runs
        .filter((run) => run.fate === fate)
        .reduce((sum, run) => sum + run.last - run.first + 1, 0);
      assert.equal(
        cells.reduce((sum, cell) => sum + cell.counts[fate], 0),
        expected,
      );
    }
    assert.ok(
      cells.some(({ first, size, fate }) => first === pinned.last && size === 1 && fate === pinned.fate),
    );
    assert.ok(cells.every((cell, index) => index === 0 || cells[index - 1].last < cell.first));
    assert.ok(cells.every(({ counts, fate }) => counts.deleted === 0 || fate === "deleted"));
    assert.ok(cells.length <= 60, `${cells.length} cells`);
  }
});
