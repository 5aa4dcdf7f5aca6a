import type { Settings } from '@jules-kit/emulator';
import type { Person } from '../measure/person.js';
import type { Testbed } from '../inputs/testbed.js';

/** The inputs of one run, and what shows that it did its job. */
export interface Trial {
  /** The arguments of a tool, or the input of a handler. */
  input?: Record<string, unknown>;
  /** With `input`, fills the `{name}`s of a command line. An array gives several words. */
  words?: Record<string, unknown>;
  settings?: Partial<Settings>;
  /** An unmeasured call comes first, with this input. It fills the caches. */
  warmUp?: Record<string, unknown>;
  /** Called as the measured call starts. Returns a function that undoes it. */
  during?: () => () => void;
  /** Default: only 0. */
  exitCodes?: number[];
  /** Texts that the output must hold. */
  shows?: string[];
  /** Whether the effect is there afterwards. */
  did?: (output: string) => boolean | Promise<boolean>;
  /** Further figures to record. */
  counts?: (output: string) => Record<string, number>;
}

export interface Job<Scene> {
  name: string;
  /** Command lines, MCP tool names and handler names that all do this job. */
  ways: string[];
  /** Runs no peer: only our own figures are of interest. */
  alone?: boolean;
  /** Called before each run. The sessions that it adds are deleted afterwards. */
  given: (scene: Scene, person: Person) => Trial | Promise<Trial>;
}

export interface Suite {
  name: string;
  jobs: Omit<Job<unknown>, 'given'>[];
  /** Seeds the testbed, and returns the `given` of the job at an index. */
  open(testbed: Testbed): Promise<(index: number, person: Person) => Promise<Trial>>;
}

export function suite<Scene>(
  name: string,
  seed: (testbed: Testbed) => Scene | Promise<Scene>,
  jobs: Job<Scene>[],
): Suite {
  return {
    name,
    jobs,
    open: async (testbed) => {
      const scene = await seed(testbed);
      return async (index, person) => (await jobs[index]?.given(scene, person)) ?? {};
    },
  };
}

export const SLOW_NETWORK = { latencyMs: 100, gitLatencyMs: 100 };

/** For a suite or a job that has nothing to add to what it is given. */
export const asSeeded = <Scene>(scene: Scene): Scene => scene;
