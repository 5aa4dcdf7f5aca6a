// Loading this file on demand, not the package, lets the bundle leave the rest of the package out.
export { Workspace } from '@jules-kit/git';
