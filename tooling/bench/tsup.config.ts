import { library } from '@jules-kit/build';

// The workspace's libraries stay external, so that their built files are what is measured.
export default [
  library({ entry: { main: 'src/main.ts', call: 'src/child/call.ts' }, dts: false, clean: false }),
  // `--require` leaves a program's start-up as it is, where `--import` would add the ESM loader.
  library({
    entry: { probe: 'src/child/probe.ts', redirect: 'src/child/redirect.ts' },
    format: ['cjs'],
    dts: false,
    clean: false,
  }),
];
