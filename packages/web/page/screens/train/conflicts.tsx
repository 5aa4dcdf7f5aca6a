import { RefreshCw } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { TrainPull } from '../../../src/views/train.js';
import { count } from '../../format.js';
import { FailureNotice, Pending } from '../../parts/basics.js';
import { useRead } from '../../use-read.js';
import { Matrix } from './matrix.js';

/** A scan asks GitHub, so a busy train is not scanned after every change. */
const RESCAN_MS = 30_000;

export function Conflicts({ run, open }: { run: string; open: TrainPull[] }): VNode {
  const pullsKey = open
    .map(({ number, stage }) => number + stage)
    .sort()
    .join();
  const [scan, setScan] = useState({ of: pullsKey, at: Date.now() });
  useEffect(() => {
    if (scan.of === pullsKey) return undefined;
    const timer = setTimeout(
      () => setScan({ of: pullsKey, at: Date.now() }),
      scan.of ? scan.at + RESCAN_MS - Date.now() : 0,
    );
    return () => clearTimeout(timer);
  }, [pullsKey, scan]);
  const { data, error } = useRead('conflicts', { run }, { version: scan });
  return (
    <section class="card" aria-label="Conflicts">
      <div class="group">
        <h2>Conflicts</h2>
        {open.length > 0 && (
          <button
            type="button"
            class="small"
            onClick={() => setScan({ of: pullsKey, at: Date.now() })}
          >
            <RefreshCw />
            {scan.of === pullsKey ? 'Scan again' : 'Out of date: scan again'}
          </button>
        )}
      </div>
      {open.length === 0 ? (
        <p class="item muted">No pull request is open.</p>
      ) : !data?.length ? (
        <Pending error={error} />
      ) : (
        data.map(({ repo, report, error: refusal, leftOut }, index) => (
          <div key={index}>
            {refusal && (
              <div class="padded">
                <FailureNotice error={refusal} />
              </div>
            )}
            {report && <Matrix repo={repo} report={report} />}
            {leftOut > 0 && (
              <p class="item muted">{count(leftOut, 'later pull request')} not scanned.</p>
            )}
          </div>
        ))
      )}
    </section>
  );
}
