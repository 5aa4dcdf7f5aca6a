// A module of its own, so that GitHub's code is loaded only when it is needed.
export { connectDequeuer, connectRules } from '@jules-kit/services/internal';
