export * from './checkout-maker.js';
export type { CheckoutRequest, LocalCommit, RemoteAccess, RemoteRevision } from './types.js';
