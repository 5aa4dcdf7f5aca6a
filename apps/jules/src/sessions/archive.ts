import { setArchivedCommand } from './set-archived.js';

export default setArchivedCommand('archive');
