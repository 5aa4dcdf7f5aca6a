export { LandHandler } from './land/handler.js';
export type { LandOptions, LandServices } from './land/lander.js';
export { LandInputSchema, LandingRulesSchema } from './land/schema.js';
export { describeLandEvent, holdText, landMarkdown, landSummary } from './land/text.js';
export type * from './land/types.js';
export * from './testing/runners.js';
