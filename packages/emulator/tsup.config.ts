import { library } from '@jules-kit/build';

export default library({ entry: ['src/index.ts', 'src/main.ts'], dts: { entry: 'src/index.ts' } });
