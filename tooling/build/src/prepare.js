// npm runs this when it installs from a git URL, where only the three binaries are needed.
// pnpm runs it during the set-up that it starts, and there it must do nothing.
if (!process.env.npm_config_user_agent?.startsWith('pnpm')) {
  process.argv.push('--filter=./apps/*');
  await import('./setup.js');
}
