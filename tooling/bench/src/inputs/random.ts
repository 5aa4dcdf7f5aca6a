import { createHash } from 'node:crypto';

/** The same seed gives the same inputs. */
export class Random {
  #draws = 0;

  constructor(private readonly seed: string) {}

  word(): string {
    return createHash('sha256')
      .update(`${this.seed} ${this.#draws++}`)
      .digest('hex')
      .slice(0, 12);
  }

  below(limit: number): number {
    return Number.parseInt(this.word(), 16) % limit;
  }

  shuffled<Item>(items: Item[]): Item[] {
    return items
      .map((item) => ({ item, rank: this.word() }))
      .sort((a, b) => a.rank.localeCompare(b.rank))
      .map(({ item }) => item);
  }

  /** Lines that compress about as well as code. */
  lines(count: number): string[] {
    return times(count, (line) => `export const value${line} = lookUp('${this.word()}');\n`);
  }
}

export function times<Item>(count: number, make: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => make(index));
}
