import type { Environment } from '@jules-kit/core';
import type { GitRemote } from '../plumbing/environment.js';

export interface RemoteAccess extends GitRemote {
  /** Off unless set, because a redirect leads past whatever admitted the URL. */
  followRedirects?: boolean;
  /** The URL of an HTTP proxy that every connection must go through. */
  proxy?: string;
}

export interface RemoteRevision {
  url: string;
  /** A branch, a tag, a commit hash, or another ref such as `refs/pull/7/head`. */
  ref: string;
}

export interface LocalCommit {
  /** A bare repository. A partial clone must hold the files of the commit. */
  gitDir: string;
  /** A full hash. The commit need not be on a branch. */
  commit: string;
  /** The URL that the repository is a copy of. Relative submodule URLs start from it. */
  origin?: string;
}

export interface CheckoutRequest {
  source: RemoteRevision | LocalCommit;
  /** Where the checkout goes. It must be empty or absent. */
  folder: string;
  /**
   * An existing folder beside the checkout that its users can read but never write to. If set, the
   * objects are not copied: the checkout borrows them from hard links there, which lead to the source.
   */
  readOnlyFolder?: string;
  /** Only the objects are wanted: no file is written, and no submodule is fetched. */
  withoutFiles?: boolean;
  /** Asked before each repository is contacted, submodules included. It throws to refuse one. */
  access(url: string): Promise<RemoteAccess>;
  /** Added to the environment of each git process. */
  env?: Environment;
  signal?: AbortSignal;
  onSubmodule?(path: string, url: string): unknown;
}
