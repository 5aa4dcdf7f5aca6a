import { fileURLToPath } from 'node:url';

const STAND_IN = fileURLToPath(new URL('unused-stand-in.js', import.meta.url));

const UNUSED = [
  // node-fetch's blobs and forms, with a polyfill of web streams. We send and read only bytes.
  /^(fetch-blob|formdata-polyfill)\b/,
  // The MCP SDK checks answers to elicitation with Ajv. Our servers ask nothing.
  /\/validation\/ajv-provider\.js$/,
];

/** An esbuild plugin that keeps those out of a binary, where they slow every start. */
export const leaveOut = {
  name: 'leave-out',
  setup({ onResolve }) {
    for (const filter of UNUSED) onResolve({ filter }, () => ({ path: STAND_IN }));
  },
};
