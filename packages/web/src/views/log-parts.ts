import type { FileHandle } from 'node:fs/promises';

const PART_BYTES = 64 * 1024;
/** A part ends with its line, unless that goes on for longer than this. */
const MAX_OVERHANG = 8 * 1024;
const NEWLINE = 0x0a;

/** Parts are counted from 0, and together they are the whole file. */
export async function readPart(file: FileHandle, part: number): Promise<string> {
  const buffer = Buffer.alloc(PART_BYTES + MAX_OVERHANG);
  const { bytesRead } = await file.read(buffer, 0, buffer.length, part * PART_BYTES);
  const bytes = buffer.subarray(0, bytesRead);
  const edge = (at: number): number => {
    const newline = bytes.subarray(at, at + MAX_OVERHANG).indexOf(NEWLINE);
    if (newline >= 0) return at + newline + 1;
    // Skips UTF-8 continuation bytes, so that no character is split.
    while (((bytes[at] ?? 0) & 0xc0) === 0x80) at++;
    return at;
  };
  return bytes.toString('utf8', part === 0 ? 0 : edge(0), edge(PART_BYTES));
}

export async function countParts(file: FileHandle, bytes: number): Promise<number> {
  const last = Math.max(0, Math.ceil(bytes / PART_BYTES) - 1);
  // The part before takes the rest of its last line, which can be all that is left.
  return last > 0 && (await readPart(file, last)) === '' ? last : last + 1;
}
