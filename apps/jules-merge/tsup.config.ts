import { binary } from '@jules-kit/build';
import { besideChecker, checker } from '../../packages/merge-conflict/checker/build.js';

export default [binary(besideChecker), checker];
