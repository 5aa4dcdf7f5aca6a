name: Release

on:
  push:
    branches: [main]

permissions: {}

concurrency:
  group: release

jobs:
  release:
    runs-on: ubuntu-latest
    environment: npm
    timeout-minutes: 30
    permissions:
      contents: write # Tags and the version branch.
      pull-requests: write # The version pull request.
      id-token: write # Provenance.
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: pnpm/action-setup@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: pnpm install --frozen-lockfile
      # npm accepts provenance only from the repository that a package names.
      - name: Name this repository in each package
        run: pnpm -r exec npm pkg set repository.type=git "repository.url=git+${GITHUB_SERVER_URL}/${GITHUB_REPOSITORY}.git"
      - uses: changesets/action@v1
        with:
          publish: npm run release
          commitMode: github-api
        env:
          GITHUB_TOKEN: ${{ github.token }}
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
          NPM_CONFIG_PROVENANCE: true
