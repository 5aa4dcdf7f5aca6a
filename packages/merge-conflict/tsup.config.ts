import { library } from '@jules-kit/build';
import { besideChecker, checker } from './checker/build.js';

export default [library(besideChecker), checker];
