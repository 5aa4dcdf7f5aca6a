import * as z from 'zod';
import { RunOutcomeSchema } from './run/outcome.js';

/** With this `Accept` type a stream is one frame a line, so output cannot pass for a verdict. */
export const FRAMES_TYPE = 'application/x-ndjson';

/** A frame with none of these is a heartbeat. */
export const FrameSchema = z.object({
  /** Base64. */
  output: z.string().optional(),
  outcome: RunOutcomeSchema.optional(),
  /** Why the run ended without an outcome. */
  error: z.string().optional(),
});

export type Frame = z.output<typeof FrameSchema>;

/** Well inside the 100 s after which tunnels cut a silent request. */
export const HEARTBEAT_MS = 15_000;
