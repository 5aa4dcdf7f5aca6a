// Preloaded into a measured binary.
import { reportUsage } from './usage.js';

process.on('exit', () => reportUsage());
