import type { IncomingMessage } from 'node:http';
import { invalid, readText, validate } from '@jules-kit/core/internal';
import * as z from 'zod';
import { type RemoteRun, RemoteRunSchema } from '../run/schema.js';
import { SERVER_LIMITS } from './schema.js';

const FieldsSchema = z.record(z.string(), z.unknown());

async function readFields(request: IncomingMessage): Promise<Record<string, unknown>> {
  // The connection must outlive a refusal, to carry it.
  const chunks = request.iterator({ destroyOnReturn: false });
  const body = await readText(chunks, 'The request', SERVER_LIMITS.requestBytes);
  const type = request.headers['content-type'] ?? 'application/x-www-form-urlencoded';
  const isJson = /^application\/json\b/i.test(type);
  try {
    if (isJson) return FieldsSchema.parse(JSON.parse(body));
    const form = await new Response(body, { headers: { 'content-type': type } }).formData();
    return Object.fromEntries(form);
  } catch {
    throw invalid(`The body is not ${isJson ? 'a JSON object' : 'a valid form'}.`);
  }
}

/** Only these fields are read, so a request can never name a local repository. */
export async function readRunRequest(request: IncomingMessage): Promise<RemoteRun> {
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
