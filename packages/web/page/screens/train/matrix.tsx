import { Check, X } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { BranchScan } from '../../../src/views/conflicts.js';
import { count } from '../../format.js';
import { Pending } from '../../parts/basics.js';
import { Code } from '../../parts/code.js';
import { useRead } from '../../use-read.js';

type Report = NonNullable<BranchScan['report']>;
type Conflict = Pick<Report['changes'][number]['conflicts'][number], 'filePath' | 'kind'> &
  Partial<Report['changes'][number]['conflicts'][number]>;

interface ConflictPair {
  ours: string;
  theirs: string;
  conflicts: Conflict[];
}

function Hunks({ pair: { ours, theirs, conflicts } }: { pair: ConflictPair }): VNode {
  return (
    <div class="stack">
      {conflicts.map(({ filePath, kind, hunks = [], omittedHunks }) => (
        <div key={filePath} class="stack">
          <p>
            <code>{filePath}</code> <span class="muted">{kind === 'content' ? '' : kind}</span>
          </p>
          {hunks.map((hunk, index) => (
            <div key={index} class="sides">
              {(
                [
                  [ours, hunk.ours],
                  [theirs, hunk.theirs],
                ] as const
              ).map(([name, side]) => (
                <div key={name}>
                  <p class="label">
                    {name}, line {side.startLine}
                  </p>
                  <Code text={side.text || '(no lines)'} />
                </div>
              ))}
            </div>
          ))}
          {Boolean(omittedHunks) && (
            <p class="muted">{count(omittedHunks ?? 0, 'more hunk')} not shown.</p>
          )}
        </div>
      ))}
    </div>
  );
}

function PairHunks({
  repo,
  base,
  pair,
}: {
  repo: string;
  base: string;
  pair: ConflictPair;
}): VNode {
  const ids = [pair.ours, pair.theirs];
  const { data, error } = useRead('scan', {
    repo,
    base,
    prs: ids.map((id) => Number(id.slice(1))),
  });
  if (!data) return <Pending error={error} />;
  const held = data.held.find(({ reason }) => reason === 'clashes');
  const theirs = ids.find((id) => id !== held?.id) ?? '';
  return <Hunks pair={held ? { ours: held.id, theirs, conflicts: held.conflicts } : pair} />;
}

export function Matrix({ repo, report }: { repo: string; report: Report }): VNode {
  const { base, pairs } = report;
  const changes = report.changes.filter(({ merged }) => !merged);
  const columns = [base.name, ...changes.map(({ id }) => id)];
  const pairOf = (ours: string, theirs: string): ConflictPair | undefined => {
    const conflicts =
      theirs === base.name
        ? changes.find(({ id }) => id === ours)?.conflicts
        : pairs.find(({ a, b }) => (a === ours && b === theirs) || (a === theirs && b === ours))
            ?.conflicts;
    return conflicts?.length ? { ours, theirs, conflicts } : undefined;
  };
  const [picked, pick] = useState<ConflictPair>();
  const pair = picked && pairOf(picked.ours, picked.theirs);
  /** A scan compares two pull requests only if each merges cleanly into the base. */
  const wasCompared = (...ids: string[]): boolean =>
    changes.every(
      ({ id, status }) =>
        !ids.includes(id) || (ids.includes(base.name) ? status !== 'unknown' : status === 'clean'),
    );
  return (
    <div class="stack padded">
      <div class="scrolls" tabIndex={0}>
        <table class="matrix">
          <thead>
            <tr>
              <th scope="col">{repo}</th>
              {columns.map((name) => (
                <th key={name} scope="col">
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {changes.map(({ id, title }) => (
              <tr key={id}>
                <th scope="row">
                  <span class="truncate">
                    <span class="muted">{id}</span> {title}
                  </span>
                </th>
                {columns.map((other) => {
                  const found = pairOf(id, other);
                  return (
                    <td key={other} class={other === id ? 'same' : undefined}>
                      {found ? (
                        <button
                          type="button"
                          class="bad"
                          aria-label={`${id} conflicts with ${other}`}
                          aria-pressed={pair?.ours === id && pair.theirs === other}
                          onClick={() => pick(found)}
                        >
                          <X />
                        </button>
                      ) : (
                        other !== id &&
                        (wasCompared(id, other) ? (
                          <Check role="img" aria-hidden={false} aria-label="No conflict" />
                        ) : (
                          <span class="muted" title="Not compared">
                            ?
                          </span>
                        ))
                      )}
                    </td>
                  );
                })}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {pair?.theirs === base.name ? (
        <Hunks pair={pair} />
      ) : pair ? (
        <PairHunks repo={repo} base={base.name} pair={pair} />
      ) : (
        <p class="muted">
          {pairs.length > 0 || changes.some((one) => one.conflicts.length > 0)
            ? 'Choose a cross to see the conflicting lines.'
            : 'No conflict was found.'}
        </p>
      )}
    </div>
  );
}
