// For the other jules-kit packages. These names can change in any release.
export * from './index.js';
export { type BundledWork, fromBundle, receiveWork, toBundle } from './agent-checkout/bundle.js';
export { FileRef } from './agent-checkout/file-ref.js';
export { identityVariables, userIdentity } from './agent-checkout/identity.js';
export { ignoreLeftovers } from './agent-checkout/leftovers.js';
export { PreparedCheckoutSchema } from './agent-checkout/types.js';
export { MAX_BLOB_BYTES, readBlobs } from './plumbing/blobs.js';
export { discardFolder, markUsed } from './plumbing/eviction.js';
export { gitFailure } from './plumbing/failure.js';
export { blobIds, isBlob, listFiles } from './plumbing/history.js';
export { mergePair, useAttributesOf } from './plumbing/merge.js';
export { fetchPatchInputs } from './plumbing/patch-commit.js';
export { isObjectId } from './plumbing/repository.js';
export { applyPatchOnBranch } from './workspace/apply-patch.js';
export { gitVersion } from './workspace/version.js';
