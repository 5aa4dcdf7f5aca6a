export { connectScan } from '@jules-kit/services/internal';
export { holdLines } from './review.js';
