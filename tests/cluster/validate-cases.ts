// Objects to hold against an API server, made by mutating every field of a CRD's schema in turn.

const QUANTITIES = ["1", "0.5", ".5", "5.", "500m", "1Gi", "1gi", "1GB", "1K", "1k", "1Ki", "1e3", "1E", "1e-1.5"];
const ODD_QUANTITIES = ["1e", "-1", "+1", "+", ".", "", " 1", "1 Gi", "1mi", "1Ei", "1n", "1u", 1, -1, 0.5, true, {}];
const TIMES = ["2024-01-01", "2024-01-01T00:00:00", "2024-01-01T00:00:00.25+08:00", "yesterday", "", 1];
const NAMES = ["", "a", "A", "1", "1a", "a1", "a.b", "a..b", "a-b", "a-", "-a", "a_b", "é", "a\n", "/", "/a b"];

/** Fields that a rule over several fields asks for, though the schema does not. */
const ALSO_NEEDED = {
  "componentSpecs[]": { name: "a" },
  "switchover[]": { componentName: "a" },
  "upgrade.components[]": { serviceVersion: "1" },
};

const choicesOf = (schema) => schema.enum ?? schema.allOf?.[0].enum;
const isEither = (schema) => schema["x-kubernetes-int-or-string"];

/** A valid value: the least, or with `isFull` one with every field. Values of another `seed` differ. */
function sample(schema, path, seed = 0, isFull = false) {
  if (isEither(schema)) return String(seed + 1);
  switch (schema.type) {
    case "boolean":
      return seed % 2 === 1;
    case "integer":
      return Math.max(schema.minimum ?? 0, 1) + seed;
    case "array":
      return [sample(schema.items, `${path}[]`, seed, isFull)];
    case "object": {
      if (schema.additionalProperties) return { key: sample(schema.additionalProperties, path, seed) };
      const needed = (key, field) => schema.required?.includes(key) && field.default === undefined;
      const fields = Object.entries(schema.properties ?? {}).filter(([key, field]) => isFull || needed(key, field));
      const extra = Object.entries(ALSO_NEEDED[path] ?? {}).filter(([key]) => schema.properties[key]);
      const values = fields.map(([key, field]) => [key, sample(field, join(path, key), seed, isFull)]);
      return Object.fromEntries([...extra.map(([key, value]) => [key, value + seed]), ...values]);
    }
    default: {
      const choices = choicesOf(schema);
      if (choices) return choices[seed % choices.length];
      if (schema.format === "date-time") return `2024-01-0${seed + 1}T00:00:00Z`;
      return `${schema.pattern?.startsWith("^/") ? "/" : ""}a${seed}`;
    }
  }
}

const join = (path, key) => (path ? `${path}.${key}` : key);
const several = (schema, path, count) =>
  Array.from({ length: count }, (_, seed) => sample(schema.items, `${path}[]`, seed));

/** Values on both sides of each of a field's limits. */
function mutations(schema, path, seen) {
  if (isEither(schema)) {
    const isFirst = !seen.has(schema.pattern);
    seen.add(schema.pattern);
    return isFirst ? [...QUANTITIES, ...ODD_QUANTITIES] : ["many", 1, 0.5];
  }
  switch (schema.type) {
    case "boolean":
      return [true, "true"];
    case "integer": {
      const limits = [schema.minimum, schema.maximum].filter((limit) => limit !== undefined);
      return ["1", 1.5, -1, 2 ** 31 - 1, 2 ** 31, ...limits.flatMap((limit) => [limit - 1, limit, limit + 1])];
    }
    case "array": {
      const [item] = sample(schema, path);
      const sizes = schema.maxItems ? [schema.maxItems, schema.maxItems + 1] : [2];
      return [{}, [], [null], [item, item], ...sizes.map((size) => several(schema, path, size))];
    }
    case "object":
      return [[], {}, { ...sample(schema, path), noSuchField: "1" }];
    default: {
      const choices = choicesOf(schema);
      if (choices) return [1, "", "Other", "Halt", "Recreate", "DataScript", "Custom", ...choices];
      if (schema.format === "date-time") return TIMES;
      const letter = schema.pattern ? "a" : "é";
      const lengths = schema.maxLength ? [schema.maxLength, schema.maxLength + 1] : [300];
      return [1, ...(schema.pattern ? NAMES : [""]), ...lengths.map((length) => letter.repeat(length))];
    }
  }
}

/** Every field under a schema, with a function that gives the least spec that holds a value there. */
function* fieldsOf(schema, seen, path = "", place = (value) => value) {
  if (path) yield { schema, path, place };
  if (schema.items) {
    yield* fieldsOf(schema.items, seen, `${path}[]`, (item) => place([item ?? null]));
  } else if (schema.additionalProperties) {
    yield* fieldsOf(schema.additionalProperties, seen, `${path}.*`, (value) => place({ key: value }));
  } else if (schema.properties) {
    // A type that is used in several places is mutated in the first, and given whole in the others.
    const shape = JSON.stringify(schema, (key, value) => (key === "description" ? undefined : value));
    if (seen.has(shape)) return;
    seen.add(shape);
    for (const [key, field] of Object.entries(schema.properties)) {
      yield* fieldsOf(field, seen, join(path, key), (value) => place({ ...sample(schema, path), [key]: value }));
    }
  }
}

/** `{title, spec}` for creates, and `{title, old, spec}` for updates. */
export function* casesOf(spec) {
  const seen = new Set();
  for (const { schema, path, place } of fieldsOf(spec, seen)) {
    const titled = (value) => `${path} = ${JSON.stringify(value)?.slice(0, 80)}`;
    const whole = schema.properties ? [sample(schema, path, 0, true)] : [];
    for (const value of [sample(schema, path), undefined, null, ...whole, ...mutations(schema, path, seen)]) {
      yield { title: titled(value), spec: place(value) };
    }
    if (path.split(".").length > 2 && !path.startsWith("horizontalScaling")) continue;
    const [first, second] = [0, 1].map((seed) => sample(schema, path, seed));
    const updates = [
      [first, second],
      [first, undefined],
      [undefined, first],
    ];
    if (schema.default !== undefined) updates.push([undefined, schema.default]);
    if (schema.items) updates.push([several(schema, path, 2), several(schema, path, 2).toReversed()]);
    if (schema.properties) updates.push([first, { ...first, noSuchField: "1" }]);
    for (const [before, after] of updates) {
      yield { title: `${titled(before)}, then ${titled(after)}`, old: place(before), spec: place(after) };
    }
  }
}

/** `{title, metadata, spec}`: the same spec under good and bad metadata. */
export function* metadataCases(spec) {
  const long = (length) => "a".repeat(length);
  const keys = ["a", "A_b.c", "-a", "a/b", "A/b", "a.b/c", "a/b/c", "/a", "a/", long(63), long(64)];
  const variants = [
    ...[...NAMES, long(253), long(254), 1].map((name) => ({ name })),
    ...["a-", "a.", "A", "a", "-"].map((generateName) => ({ name: undefined, generateName })),
    ...keys.flatMap((key) => [{ labels: { [key]: "a" } }, { annotations: { [key]: "a" } }]),
    ...["", "A_b.c", "a b", "a-", long(63), long(64), true, null].map((value) => ({ labels: { a: value } })),
    ...[true, long(256 * 1024 - 1), long(256 * 1024)].map((value) => ({ annotations: { a: value } })),
    { noSuchField: "1" },
  ];
  for (const metadata of variants) {
    yield { title: `metadata ${JSON.stringify(metadata).slice(0, 80)}`, metadata, spec: sample(spec, "") };
  }
  yield { title: "no spec" };
}

/** What only shows in a combination of fields. */
export const COMBINATIONS = {
  Cluster: [
    { componentSpecs: [{ name: "a", componentDef: "a" }, { name: "b" }] },
    { componentSpecs: [{ name: "a", componentDef: "a" }, { name: "b", componentDef: "b" }] },
    { componentSpecs: [{ name: "a", componentDefRef: "a" }, { name: "a", componentDefRef: "b" }] },
    { componentSpecs: [{ name: "a", systemAccounts: [{ name: "a", secretRefRevision: "1", secretRef: { name: "a" } }] }] },
    { services: [{ name: "a", spec: { ports: [{ port: 1 }, { port: 1, protocol: "TCP" }] } }] },
    { services: [{ name: "a", spec: { ports: [{ port: 1 }, { port: 1, protocol: "UDP" }] } }] },
  ].map((spec) => ({ clusterDefinitionRef: "a", terminationPolicy: "Delete", ...spec })),
  OpsRequest: [
    { horizontalScaling: [{ componentName: "a", shards: 1, scaleIn: {} }] },
    { horizontalScaling: [{ componentName: "a", shards: 1, scaleOut: {}, replicas: 1 }] },
    { horizontalScaling: [{ componentName: "a", scaleIn: {}, scaleOut: {} }] },
    { cancel: true },
    { cancel: true, type: "VerticalScaling" },
    { cancel: true, type: "Restart" },
    { switchover: [{ instanceName: "a", componentObjectName: "a" }] },
  ].map((spec) => ({ clusterRef: "a", type: "HorizontalScaling", ...spec })),
};
