/** Adds to dist/ what the named steps make. The release workflow runs them on several machines. */
import { mkdirSync } from "node:fs";
import { packCommand } from "./command.ts";
import { packImage } from "./image.ts";
import { writeListing } from "./listing.ts";
import { packPortable } from "./portable.ts";
import { DIST } from "./release.ts";

const STEPS = new Map(Object.entries({ command: packCommand, image: packImage, portable: packPortable, listing: writeListing }));

mkdirSync(DIST, { recursive: true });
for (const name of process.argv.slice(2)) {
  const step = STEPS.get(name);
  if (!step) throw new Error(`There is no step "${name}", only ${[...STEPS.keys()].join(", ")}.`);
  step();
}
