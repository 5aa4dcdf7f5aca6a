import { invalid, validate } from '@jules-kit/core';
import type { HonoRequest } from 'hono';
import * as z from 'zod';
import { type RemoteRun, RemoteRunSchema } from '../run/schema.js';

const FieldsSchema = z.record(z.string(), z.unknown());

async function readFields(request: HonoRequest): Promise<Record<string, unknown>> {
  const isJson = /^application\/json\b/i.test(request.header('content-type') ?? '');
  try {
    return FieldsSchema.parse(isJson ? await request.json() : await request.parseBody());
  } catch {
    throw invalid(`The body is not ${isJson ? 'a JSON object' : 'a valid form'}.`);
  }
}

/** Only these fields are read, so a request can never name a local repository. */
export async function readRunRequest(request: HonoRequest): Promise<RemoteRun> {
  const { repo, branch, test_cmd: command, timeout } = await readFields(request);
  if (!repo || !branch || !command) {
    throw invalid(
      'Missing required environment variables.',
      "Please provide 'repo', 'branch', and 'test_cmd' in the POST data.",
    );
  }
  const seconds = typeof timeout === 'string' ? Number(timeout) : timeout;
  return validate(RemoteRunSchema, { repo, branch, command, timeout: seconds }, ([field]) =>
    field === 'command' ? 'test_cmd' : String(field),
  );
}
