// A module of its own, so that only a run's process loads the engine.
export { workOnRun } from '@jules-kit/services/internal';
