import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parsePullRequestUrl } from '@jules-kit/core/internal';
import { Journal } from '@jules-kit/dispatch';
import { tempFolder } from '@jules-kit/e2e';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import * as z from 'zod';

it('the ledger keeps every whole write, whatever lies between them', () => {
  const path = join(tempFolder(), 'ledger.jsonl');
  const open = () => new Journal(path, z.string());
  const key = fc.constantFrom('a', 'b', '__proto__', 'line\nbreak', '"');
  const write = fc.record({ key, value: fc.string({ unit: 'binary' }), writer: fc.nat(1) });
  const debris = fc.oneof(
    fc.uint8Array(),
    fc.json().map((text) => Buffer.from(`\n${text}\n`)),
    fc.nat(4096).map((length) => Buffer.alloc(length)),
  );
  // What a kill leaves of a line, or a whole line that a restore has put there twice.
  const repeat = fc.record({ from: fc.nat(), length: fc.nat(200) });

  const property = fc.property(fc.array(fc.oneof(write, debris, repeat)), (steps) => {
    writeFileSync(path, '');
    const writers = [open(), open()];
    const expected = new Map();
    for (const step of steps) {
      if (step instanceof Uint8Array) appendFileSync(path, step);
      else if ('writer' in step) {
        writers[step.writer].set(step.key, step.value);
        expected.set(step.key, step.value);
      } else {
        const bytes = readFileSync(path);
        const start = Math.max(0, bytes.indexOf('\n', step.from % (bytes.length + 1)));
        appendFileSync(path, bytes.subarray(start, start + step.length));
      }
    }
    for (const reader of [...writers, open()]) expect(reader.entries()).toEqual([...expected]);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

it('a pull request URL names the repository and number that a browser would open', () => {
  const part = fc.constantFrom(
    'acme',
    'a.b',
    '..',
    '.',
    'pull',
    '7',
    '07',
    '7x',
    '',
    '?',
    '#',
    '\\',
    '%2e',
  );
  const host = fc.constantFrom(
    'github.com',
    'git.example:8443',
    'github.com?',
    'github.com#',
    'github.com\\',
  );
  const path = fc.tuple(part, part, fc.constant('pull'), part, part);
  const property = fc.property(host, path, (site, parts) => {
    const url = `https://${site}/${parts.join('/')}`;
    const pull = parsePullRequestUrl(url);
    fc.pre(pull !== undefined && parts[4] !== '..');
    const opened = new URL(url).pathname.split('/').slice(1, 5);
    expect(opened).toEqual([pull.owner, pull.repo, 'pull', String(pull.number)]);
  });
  fc.assert(property, { seed: 1, numRuns: 200, maxSkipsPerRun: 1000 });
});
