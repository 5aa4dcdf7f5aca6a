import { fileURLToPath } from 'node:url';

/** The same from src/ and from dist/. */
export const demoPath = (path: string): string =>
  fileURLToPath(new URL(`../${path}`, import.meta.url));

export const JULES_DISPATCH = demoPath('../../apps/jules-dispatch/dist/main.js');
