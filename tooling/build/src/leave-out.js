import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const STAND_IN = fileURLToPath(new URL('unused-stand-in.js', import.meta.url));

const UNUSED = [
  // node-fetch's blobs and forms, with a polyfill of web streams. We send and read only bytes.
  /^(fetch-blob|formdata-polyfill)\b/,
  // The MCP SDK checks answers to elicitation with Ajv. Our servers ask nothing.
  /\/validation\/ajv-provider\.js$/,
];

const MCP_TYPES = /@modelcontextprotocol[\\/]sdk[\\/]dist[\\/]esm[\\/]types\.js$/;

/** The SDK builds the schemas of the whole protocol. Marked as pure, the unused ones are dropped. */
function withPureSchemas(source) {
  return source
    .split(/^(?=export |const |\/)/m)
    .map((statement) =>
      statement.replace(
        /^((?:export )?const \w+Schema = )([^]*);\s*$/,
        '$1/* @__PURE__ */ (() => $2)();\n',
      ),
    )
    .join('');
}

/** An esbuild plugin that keeps all that out of a binary, where they slow every start. */
export const leaveOut = {
  name: 'leave-out',
  setup({ onLoad, onResolve }) {
    onLoad({ filter: MCP_TYPES }, ({ path }) => ({
      contents: withPureSchemas(readFileSync(path, 'utf8')),
    }));
    for (const filter of UNUSED) onResolve({ filter }, () => ({ path: STAND_IN }));
  },
};
