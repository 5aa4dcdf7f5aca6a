import { headerSecret, KitError, validate } from '@jules-kit/core/internal';
import type { Hono } from 'hono';
import * as z from 'zod';
import { sameSecret } from '../api/keys.js';
import { type App, readBody } from '../api/routes.js';
import { type CheckedSettings, SessionSettingsSchema } from '../setup/settings.js';
import { CONTROL, type ServerStatus } from './protocol.js';

export interface Controls {
  token: string;
  status(): ServerStatus;
  /** Resolves to the key that stands for these settings. */
  connect(settings: CheckedSettings, apiKey: string | undefined): Promise<string>;
  stop(): void;
}

const ConnectSchema = z.strictObject({
  settings: SessionSettingsSchema,
  apiKey: z.string().optional(),
});

export function addControlRoutes(app: Hono<App>, controls: Controls): void {
  app.use('/control/*', (c, next) => {
    if (sameSecret(c.req.header(CONTROL.tokenHeader), controls.token)) return next();
    throw new KitError('AUTH_FAILED', 'The control token is missing or wrong.');
  });
  app.post(CONTROL.status, (c) => c.json(controls.status()));
  app.post(CONTROL.connect, async (c) => {
    const { settings, apiKey } = validate(ConnectSchema, await readBody(c.env.incoming));
    const shared = apiKey && headerSecret(apiKey, 'JULES_API_KEY');
    return c.json({ key: await controls.connect(settings, shared) });
  });
  app.post(CONTROL.stop, (c) => {
    controls.stop();
    return c.json({});
  });
}
