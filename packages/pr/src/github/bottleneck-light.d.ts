// The build without Redis support, which Octokit's plugins use too, ships no types.
declare module 'bottleneck/light.js' {
  export { default } from 'bottleneck';
}
