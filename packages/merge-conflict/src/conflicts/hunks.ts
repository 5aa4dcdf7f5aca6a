import { clip } from '@jules-kit/core/internal';
import type { LineEdit } from '@jules-kit/git';
import { hideTokens } from '@jules-kit/pr/internal';
import type { Hunk, HunkSide, Sides } from './types.js';

const MAX_HUNK_CHARACTERS = 8000;

type Side = 'ours' | 'theirs';

interface Region {
  start: number;
  end: number;
  /** How many lines each side gains here. Undefined for a side that leaves the region alone. */
  growth: Partial<Record<Side, number>>;
}

const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

/** As in git, edits that overlap or touch form one region. */
function regionsOf(edits: Record<Side, readonly LineEdit[]>): Region[] {
  const all = (['ours', 'theirs'] as const)
    .flatMap((side) => edits[side].map((edit) => ({ ...edit, side })))
    .sort((a, b) => a.start - b.start);
  const regions: Region[] = [];
  for (const { start, end, added, side } of all) {
    let region = regions.at(-1);
    if (!region || start > region.end) regions.push((region = { start, end, growth: {} }));
    region.end = Math.max(region.end, end);
    region.growth[side] = (region.growth[side] ?? 0) + added.length - (end - start);
  }
  return regions;
}

function excerpt(lines: readonly string[], start: number, end: number): HunkSide {
  const text = lines.slice(start, end).join('');
  return {
    startLine: start + 1,
    lineCount: end - start,
    text: clip(text, MAX_HUNK_CHARACTERS),
    ...(text.length > MAX_HUNK_CHARACTERS && { truncated: true }),
  };
}

/**
 * The places where both sides changed the ancestor differently. They come from the edits, not from
 * conflict markers, so line numbers are exact and a file may itself contain markers.
 */
export function findHunks(texts: Sides<string>, edits: Record<Side, readonly LineEdit[]>): Hunk[] {
  // Whole files are searched, because a hunk can hold a key's body without its header.
  const shown = (side: keyof Sides<string>): string[] => linesOf(hideTokens(texts[side]));
  const [base, oursShown, theirsShown] = [shown('base'), shown('ours'), shown('theirs')];
  const ours = linesOf(texts.ours);
  const theirs = linesOf(texts.theirs);
  const shift = { ours: 0, theirs: 0 };
  const hunks: Hunk[] = [];
  for (const { start, end, growth } of regionsOf(edits)) {
    let [oursStart, theirsStart] = [start + shift.ours, start + shift.theirs];
    shift.ours += growth.ours ?? 0;
    shift.theirs += growth.theirs ?? 0;
    if (growth.ours === undefined || growth.theirs === undefined) continue;
    let [oursEnd, theirsEnd] = [end + shift.ours, end + shift.theirs];
    const bothHaveLines = (): boolean => oursStart < oursEnd && theirsStart < theirsEnd;
    while (bothHaveLines() && ours[oursStart] === theirs[theirsStart]) {
      oursStart++;
      theirsStart++;
    }
    while (bothHaveLines() && ours[oursEnd - 1] === theirs[theirsEnd - 1]) {
      oursEnd--;
      theirsEnd--;
    }
    if (oursStart === oursEnd && theirsStart === theirsEnd) continue;
    hunks.push({
      base: excerpt(base, start, end),
      ours: excerpt(oursShown, oursStart, oursEnd),
      theirs: excerpt(theirsShown, theirsStart, theirsEnd),
    });
  }
  return hunks;
}

/** A hunk between conflict markers, with the ancestor in the middle. */
export function hunkMarkers(hunk: Hunk, labels = { ours: 'ours', theirs: 'theirs' }): string {
  const body = ({ text }: HunkSide): string => (/(?:^|\n)$/.test(text) ? text : `${text}\n`);
  return [
    `<<<<<<< ${labels.ours} (line ${hunk.ours.startLine})\n${body(hunk.ours)}`,
    `||||||| common ancestor (line ${hunk.base.startLine})\n${body(hunk.base)}`,
    `=======\n${body(hunk.theirs)}`,
    `>>>>>>> ${labels.theirs} (line ${hunk.theirs.startLine})`,
  ].join('');
}
