// For the other jules-kit packages. These names can change in any release.
export * from './index.js';
export { CheckConflictsInputSchema } from './check/handler.js';
export { hunkMarkers } from './conflicts/hunks.js';
export { checkDestination } from './init/destination.js';
export { InitCheckoutInputSchema } from './init/handler.js';
export { ReportInputSchema } from './report/handler.js';
export { reportAnnotations, reportExitCode, reportMarkdown, runUrlOf } from './report/render.js';
export { ScanInputSchema } from './scan/handler.js';
export { ownCommits } from './scan/survey.js';
export {
  clashMatrix,
  MATRIX_LEGEND,
  MATRIX_MARKS,
  pairText,
  scanHeadline,
  type ScanRow,
  scanRows,
} from './scan/verdict-text.js';
