export const NO_ANSWER = /no answer|did not answer|no reply|git \S+ failed/i;

/** What GitHub, git or Jules may do to a request. `cause` is what an error must say while it lasts. */
export const FAULTS = [
  { name: '429', fault: { status: 429, retryAfter: 1 }, cause: /429/ },
  { name: '500', fault: { status: 500 }, cause: /500/ },
  { name: 'a dropped connection', fault: { kind: 'drop' }, cause: NO_ANSWER },
  { name: 'a 502 page', fault: { kind: 'html', status: 502 }, cause: /502/ },
  { name: 'a cut-off body', fault: { kind: 'cut-body' }, cause: NO_ANSWER },
  { name: 'a hang', fault: { kind: 'hang' }, cause: NO_ANSWER, silent: true },
  { name: 'a web page', fault: { kind: 'html' }, cause: /not the JSON|web page/ },
  { name: 'a lost reply', fault: { kind: 'lose-reply' }, cause: NO_ANSWER },
  {
    name: 'a body that stalls',
    fault: { kind: 'slow-body', delayMs: 600_000 },
    cause: NO_ANSWER,
    silent: true,
  },
];

/** `ALL_FAULTS=1` tries every fault at every place, which takes many minutes. */
export const EXHAUSTIVE = process.env.ALL_FAULTS === '1';
export const TIME_LIMIT_MS = EXHAUSTIVE ? 7_200_000 : 600_000;

/** On a slow machine, one of the short limits can pass before the fault is met. */
export const orLimit = (cause) =>
  new RegExp(`${cause.source}|did not answer in time|timed out|too slow`, 'i');

/**
 * Every fault at every place, transient and lasting. By default each place meets one fault, the
 * next place the next one, and every other one lasts, unless it takes a timeout to notice.
 */
export function combinations(places, faults = FAULTS) {
  const all = places.flatMap((place, index) =>
    faults.flatMap((fault, position) =>
      [false, true].map((lasting) => ({
        ...fault,
        place,
        lasting,
        name: `${fault.name} ${lasting ? 'from' : 'at'} ${place.name}`,
        isDefault:
          position === index % faults.length && lasting === (index % 2 === 1 && !fault.silent),
      })),
    ),
  );
  return all.filter(({ isDefault }) => EXHAUSTIVE || isDefault);
}

/** The requests that the emulator has had, as places for a fault to start at. */
export function requestsOf(emulator, services) {
  return services.flatMap((service) =>
    emulator.log.list({ service }).map(({ method, path }, skip) => ({
      name: `request ${skip + 1} to ${service} (${method} ${path})`,
      match: { service, skip },
    })),
  );
}

/** Arms a combination's fault, and gives the function that ends it. */
export const strike = (emulator, { fault, place, lasting }) =>
  emulator.faults.add({ ...fault, ...place.match, times: lasting ? Infinity : 1 });
