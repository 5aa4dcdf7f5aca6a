import { binary } from '@jules-kit/build';

export default binary();
