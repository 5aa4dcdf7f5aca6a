export interface GitPatch {
  unidiffPatch?: string;
  baseCommitId?: string;
}

export interface SessionWork {
  title?: string;
  url?: string;
  source?: string;
  pullRequestUrl?: string;
  /** Not read when there is a pull request, whose head is newer. */
  patch?: GitPatch;
  /** The session may have changed more than the patch shows. */
  provisional: boolean;
}
