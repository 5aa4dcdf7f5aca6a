import { library } from '@jules-kit/build';

export default library({
  entry: {
    index: 'src/index.ts',
    internal: 'src/internal.ts',
    serve: 'src/server/main.ts',
    work: 'src/run/main.ts',
  },
});
