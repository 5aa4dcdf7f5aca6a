// For the other jules-kit packages. These names can change in any release.
export * from './index.js';
export { countsText, effortText } from '@jules-kit/dispatch/internal';
export { pathMatcher } from './config/paths.js';
export { inspectChanges } from './gate/inspect.js';
export { IssueRunInputSchema } from './issues/schema.js';
export { LandingRulesSchema, LandInputSchema, type LandLimits } from './land/schema.js';
export { holdAdvice, landSummary } from './land/text.js';
export { testCommandsOf } from './project/settings.js';
export { ApproveInputSchema } from './review/approve.js';
export { RunInputSchema } from './run/schema.js';
export { gatedScanMarkdown, gateHeadline } from './scan/text.js';
