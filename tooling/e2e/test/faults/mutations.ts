import fc from 'fast-check';

export const RUNS = { seed: 1, numRuns: 300 };

const oddValue = fc.oneof(
  fc.constantFrom(undefined, null, '', -1, 0.5, 1e308, true, [], {}, '__proto__', '../..', '\0'),
  fc.jsonValue({ maxDepth: 1 }),
);

function pathsOf(value): string[][] {
  const entries = value instanceof Object ? Object.entries(value) : [];
  return [[], ...entries.flatMap(([key, item]) => pathsOf(item).map((path) => [key, ...path]))];
}

function withValue(value, [key, ...rest]: string[], replacement) {
  if (key === undefined) return replacement;
  const copy = Array.isArray(value) ? [...value] : { ...value };
  return Object.assign(copy, { [key]: withValue(value[key], rest, replacement) });
}

/** A valid value with one part, at any depth, replaced or left out. Random values would fail the first check. */
export const mutated = (value) =>
  fc
    .tuple(fc.constantFrom(...pathsOf(value)), oddValue)
    .map(([path, replacement]) => withValue(value, path, replacement));

/** The bytes with a stretch cut out, and others in its place. */
export const damaged = (bytes: Buffer) =>
  fc
    .tuple(fc.nat(bytes.length), fc.oneof(fc.nat(3), fc.nat()), fc.uint8Array({ maxLength: 3 }))
    .map(([at, length, added]) =>
      Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + length)]),
    );
