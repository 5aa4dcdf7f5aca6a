// A module of its own, so that the ledger's code loads only for the id of a batch or a run.
export { expandBatches } from '@jules-kit/dispatch/internal';
