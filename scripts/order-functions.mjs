// Renames a .wasm's functions so that sorting them by name puts similar code close together, which
// is the only place where gzip looks for repeats. Usage: node order-functions.mjs FILE
//
// Plain JavaScript, because the package is built before any npm dependency is installed.

import { readFileSync, writeFileSync } from "node:fs";

const CODE_SECTION = 10;
/** Calls to the first 128 functions take one byte, and the input has the most called ones first. */
const SHORT_INDEXES = 128;
/** Code is compared by runs of this many bytes, against this many bytes placed just before it. */
const RUN = 6;
const WINDOW = 8000;
/** A run that more functions share says nothing about any of them. */
const MOST_SHARERS = 100;

const file = process.argv[2];
const bytes = readFileSync(file);
const imported = WebAssembly.Module.imports(new WebAssembly.Module(bytes)).filter(({ kind }) => kind === "function").length;
const names = similarityOrder(functionBodies(bytes), SHORT_INDEXES - imported)
  .map((index, rank) => ({ index: imported + index, name: `f${String(rank).padStart(6, "0")}` }))
  .toSorted((a, b) => a.index - b.index);
const entries = names.flatMap(({ index, name }) => [...leb(index), ...sized(Buffer.from(name))]);
const nameSection = [0, ...sized([...sized(Buffer.from("name")), 1, ...sized([...leb(names.length), ...entries])])];
writeFileSync(file, Buffer.concat([bytes, Buffer.from(nameSection)]));

function leb(number) {
  return number < 128 ? [number] : [(number & 127) | 128, ...leb(number >>> 7)];
}

function sized(content) {
  return [...leb(content.length), ...content];
}

function functionBodies(module) {
  let position = 8;
  const readNumber = () => {
    const byte = module[position++];
    return byte < 128 ? byte : (byte & 127) + 128 * readNumber();
  };
  const readSized = () => {
    const length = readNumber();
    return module.subarray(position, (position += length));
  };
  while (module[position++] !== CODE_SECTION) readSized();
  readNumber();
  return Array.from({ length: readNumber() }, readSized);
}

/** After the `fixed` first, always takes the function that shares most with those just placed. */
function similarityOrder(bodies, fixed) {
  const runsOf = (body) => Array.from({ length: Math.max(0, body.length - RUN + 1) }, (_, at) => body.toString("latin1", at, at + RUN));
  const runs = bodies.map((body) => new Set(runsOf(body)));
  const sharers = new Map();
  runs.forEach((own, index) => own.forEach((run) => sharers.get(run)?.push(index) ?? sharers.set(run, [index])));

  const scores = new Float64Array(bodies.length);
  const inWindow = new Map();
  const slide = (index, step) => {
    for (const run of runs[index]) {
      const before = inWindow.get(run) ?? 0;
      inWindow.set(run, before + step);
      const others = sharers.get(run);
      if ((before === 0 || before + step === 0) && others.length < MOST_SHARERS) {
        for (const other of others) scores[other] += step / Math.sqrt(others.length);
      }
    }
  };
  const share = (index) => scores[index] / (runs[index].size + 20);
  const waiting = new Set(bodies.keys());
  const order = [];
  for (let oldest = 0, held = 0; waiting.size > 0; ) {
    const next = order.length < fixed ? order.length : [...waiting].reduce((best, index) => (share(index) > share(best) ? index : best));
    waiting.delete(next);
    order.push(next);
    slide(next, 1);
    for (held += bodies[next].length; held - bodies[order[oldest]].length > WINDOW; oldest++) {
      held -= bodies[order[oldest]].length;
      slide(order[oldest], -1);
    }
  }
  return order;
}
