import { binary } from '@jules-kit/build';

export default binary({ entry: ['src/main.ts', 'src/play-user.ts'] });
