// A module of its own, so that only the server's process loads the server.
export { runBackgroundServer } from '@jules-kit/services/internal';
