import { oneLine } from '@jules-kit/core/internal';
import { type ServerDefinition, serveStdio } from '@jules-kit/mcp';
import type { Context } from './context.js';

/** Serves MCP on this process's standard streams. Stdout carries nothing else. */
export function serve(server: ServerDefinition, { out, signal }: Context): Promise<void> {
  if (process.stdin.isTTY)
    out.note('This is an MCP server, for a host to start. Press Ctrl-C to stop it.');
  return serveStdio(
    { ...server, secrets: out.secrets },
    {
      input: process.stdin,
      output: out.stdout,
      signal,
      onError: (error) => out.warn(oneLine(error.message)),
    },
  );
}
