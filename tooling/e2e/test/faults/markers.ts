import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** Writes down the arguments of every process that a binary starts. */
export const ARGV_RECORDER = `
const { prototype } = require('node:child_process').ChildProcess;
const { spawn } = prototype;
prototype.spawn = function (options) {
  require('node:fs').appendFileSync(__dirname + '/argv.log', options.args.join(' ') + '\\n');
  return spawn.call(this, options);
};`;

/** A secret as text, and as it appears inside base64 at each of the three alignments. */
export function formsOf(secret) {
  return [secret, ...[0, 1, 2].map((skip) => btoa(secret.slice(skip)).slice(0, -4))];
}

/** What a careless server might quote back. */
export function credentialsIn({ authorization = '', 'x-goog-api-key': key = '' }) {
  const [scheme, value = key] = authorization.split(' ');
  return `Bad credentials ${value}, that is ${scheme === 'Basic' ? atob(value) : btoa(value)}`;
}

export function filesUnder(...folders) {
  return folders
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((path) => join(folder, path)))
    .filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile())
    .map((path) => [path, readFileSync(path, 'latin1')]);
}

/** Refuses the matching requests with an error that quotes their credential, until the result is called. */
export function quoteCredentials(emulator, match) {
  const fault = { status: 400, ...match, times: Infinity };
  emulator.onRequest(({ headers }) => {
    fault.message = credentialsIn(headers);
  });
  return emulator.faults.add(fault);
}

/** Every token that has been sent to GitHub or git, such as a job's own. */
export function issuedTokens(emulator) {
  const tokens = emulator.log.list().flatMap(({ headers: { authorization = '' } }) => {
    const [scheme, value] = authorization.split(' ');
    return value ? [/basic/i.test(scheme) ? atob(value).split(':')[1] : value] : [];
  });
  return [...new Set(tokens)];
}

/** Each secret that a place holds. A place is its name and its text. */
export function leaksIn(places, secrets) {
  return places.flatMap(([place, text]) =>
    secrets
      .filter((secret) => formsOf(secret).some((form) => text.includes(form)))
      .map((secret) => `${secret.slice(0, 30)} in ${place}`),
  );
}
