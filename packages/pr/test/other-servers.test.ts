import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { unwrap } from '@jules-kit/core';
import {
  BranchRulesHandler,
  ChecksHandler,
  CommentHandler,
  ListOpenPullsHandler,
  ListPullsHandler,
  MergeJulesPullHandler,
  MergePullHandler,
  sessionsWithMergedPulls,
} from '@jules-kit/pr/internal';
import { describe, expect, onTestFinished, test } from 'vitest';
import { repo, requestsTo, setUpPull } from './support.js';

type Answer = { status?: number; location?: string; body?: unknown };

/** The emulator behind a server that answers some requests itself. */
async function setUpFront(answer: (url: URL, method?: string) => Answer | undefined) {
  const world = await setUpPull();
  const serve = async (request: IncomingMessage, response: ServerResponse) => {
    const { method } = request;
    const url = new URL(request.url ?? '', world.emulator.url);
    const sent = (await request.toArray()).join('') || undefined;
    const own = answer(url, method);
    const json = { 'content-type': 'application/json' };
    if (own) {
      const { status = 200, location, body = {} } = own;
      response.writeHead(status, { ...json, ...(location && { location }) });
      return response.end(JSON.stringify(body));
    }
    const headers = { ...json, authorization: request.headers.authorization ?? '' };
    const reply = await fetch(url, { method, headers, body: sent });
    const link = reply.headers.get('link');
    return response
      .writeHead(reply.status, { ...json, ...(link && { link }) })
      .end(await reply.text());
  };
  const server = createServer((...exchange) => void serve(...exchange)).listen(0, '127.0.0.1');
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  const apiUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/api/v3`;
  return { ...world, github: world.connect({ apiUrl }) };
}

describe('a repository that was renamed', () => {
  async function setUpRenamed(headRef?: string) {
    const world = await setUpFront(({ pathname, search }, method) => {
      const location = pathname.replace('/acme/store', '/acme/shop') + search;
      const status = method === 'GET' ? 301 : 307;
      return pathname.includes('/acme/store') ? { status, location } : undefined;
    });
    const { emulator } = world;
    const sessionOf = (name: string) =>
      emulator.jules.addSession({
        outputs: [{ pullRequest: { url: `${emulator.url}/${name}/pull/1`, headRef } }],
      });
    const session = sessionOf('acme/store');
    emulator.addSource('acme/other');
    await emulator.github.openPull('acme/other');
    sessionOf('acme/other');
    sessionOf('acme/deleted');
    return { ...world, session };
  }

  test('lists the pull requests of both names under either, with the present one', async () => {
    const { emulator, github, jules } = await setUpRenamed();
    const list = async (name: string) =>
      unwrap(await new ListPullsHandler(github, jules).execute({ repo: name })).pulls;
    const first = { repo, number: 1, ghState: 'open' };
    expect(await list(repo)).toMatchObject([first]);
    emulator.jules.addSession({ pull: await emulator.github.openPull(repo, { state: 'merged' }) });
    for (const name of [repo, 'acme/store']) {
      expect(await list(name)).toMatchObject([{ repo, number: 2, ghState: 'merged' }, first]);
    }
  });

  test.each([
    [repo, 'change-1'],
    ['acme/store', undefined],
  ])('finds the session of an earlier pull request as %s', async (name, headRef) => {
    const { github, jules, session, pull } = await setUpRenamed(headRef);
    const input = { repo: name, number: 1 };
    expect(await new ListOpenPullsHandler(github, jules).execute({ repo: name })).toMatchObject({
      data: { pulls: [{ number: 1, sessionId: session.id }] },
    });
    unwrap(await new CommentHandler(github).execute({ ...input, body: 'LGTM' }));
    unwrap(await new MergeJulesPullHandler(github, jules).execute(input));
    expect([pull.state, pull.comments.length]).toEqual(['merged', 1]);
  });

  test('is not any repository with the same number and branch', async () => {
    const { github, jules, session, input } = await setUpRenamed('change-1');
    await jules.deleteSession(session.id);
    expect(await new MergeJulesPullHandler(github, jules).execute(input)).toMatchObject({
      error: { code: 'NOT_A_JULES_PULL' },
    });
  });
});

test("a namesake on another installation does not give a pull request's state", async () => {
  const { emulator, github, jules, pull } = await setUpPull();
  emulator.github.setState(pull, 'merged');
  const url = `https://github.example.test/${repo}/pull/1`;
  const { id } = emulator.jules.addSession({ outputs: [{ pullRequest: { url } }] });
  expect(await new ListPullsHandler(github, jules).execute({})).toMatchObject({
    data: { pulls: [{ ghState: 'unknown' }] },
  });
  expect(await sessionsWithMergedPulls(github, [await jules.getSession(id)])).toEqual([]);
});

test('a repository that was taken down is unknown, and fails no list', async () => {
  const { emulator, github, jules, pull } = await setUpFront(() => ({ status: 451 }));
  emulator.jules.addSession({ pull });
  expect(await new ListPullsHandler(github, jules).execute({})).toMatchObject({
    data: { pulls: [{ ghState: 'unknown' }] },
  });
});

describe('classic branch protection', () => {
  const protectedBy = (enforcement_level: string, protection: Answer) =>
    setUpFront(({ pathname }) => {
      if (pathname.endsWith('/rules/branches/main')) return { status: 404 };
      if (pathname.endsWith('/protection')) return protection;
      const required_status_checks = { enforcement_level, contexts: ['test'] };
      const body = {
        commit: { sha: 'a'.repeat(40) },
        protection: { enabled: true, required_status_checks },
      };
      return pathname.endsWith('/branches/main') ? { body } : undefined;
    });

  test.each([
    ['everyone', 'pending'],
    ['non_admins', 'pending'],
    ['off', 'passing'],
  ])('with a silent check enforced for %s is %s', async (level, state) => {
    const { emulator, github, pull } = await protectedBy(level, { status: 404 });
    emulator.github.setCheck(pull, { name: 'label', conclusion: 'success' });
    const input = { repo, base: 'main', heads: [pull.headSha] };
    expect(unwrap(await new ChecksHandler(github).execute(input))[pull.headSha]?.state).toBe(state);
  });

  test.each([
    [{ body: { required_linear_history: { enabled: true } } }, 'squash'],
    [{ status: 403 }, 'merge'],
  ])('read as %j gives the method %s', async (protection, method) => {
    const { github } = await protectedBy('everyone', protection);
    expect(await new BranchRulesHandler(github).execute({ repo, branch: 'main' })).toMatchObject({
      data: { method, requiredChecks: ['test'] },
    });
  });
});

describe('rules count as plain only if all are readable and known', () => {
  const checks = { type: 'required_status_checks' };
  const pulls = (parameters: object) => ({ type: 'pull_request', parameters });
  const older = { required_status_checks: { contexts: [] } };

  test.each<[object[] | undefined, object | 'hidden' | undefined, boolean | undefined]>([
    [
      [checks, pulls({ dismiss_stale_reviews_on_push: true, required_reviewers: [] })],
      undefined,
      true,
    ],
    [[pulls({ required_review_thread_resolution: true })], undefined, false],
    [[pulls({ required_reviewers: [{ minimum_approvals: 1 }] })], undefined, false],
    [[checks, { type: 'required_deployments' }], undefined, false],
    [[], undefined, false],
    [[], older, true],
    [undefined, older, false],
    [[checks], 'hidden', false],
    [[], { ...older, required_conversation_resolution: { enabled: true } }, false],
    [[], { required_pull_request_reviews: { require_last_push_approval: true } }, undefined],
  ])('rulesets %j and protection %j: %s', async (rulesets, protection, expected) => {
    const { github } = await setUpFront(({ pathname }) => {
      if (pathname.includes('/rules/')) return rulesets ? { body: rulesets } : { status: 403 };
      if (pathname.endsWith('/protection'))
        return protection === 'hidden' ? { status: 403 } : { body: protection };
      const enabled = protection !== undefined;
      const body = { commit: { sha: 'a'.repeat(40) }, protected: true, protection: { enabled } };
      return pathname.endsWith('/branches/main') ? { body } : undefined;
    });
    const rules = unwrap(await new BranchRulesHandler(github).execute({ repo, branch: 'main' }));
    expect(rules.hasPlainRules).toBe(expected);
  });
});

describe('the merge method', () => {
  const only = (...allowed_merge_methods: string[]) => ({
    type: 'pull_request',
    parameters: { allowed_merge_methods },
  });

  test.each([
    [[only('rebase')], ['rebase']],
    [[{ type: 'required_linear_history' }], ['squash']],
    [[only('merge', 'rebase'), only('squash', 'rebase')], ['rebase']],
    [[{ type: 'pull_request', parameters: {} }], ['merge']],
  ])('under the rules %j is %j', async (rules, methods) => {
    const { emulator, github, input } = await setUpFront(({ pathname }) =>
      pathname.includes('/rules/') ? { body: rules } : undefined,
    );
    expect(unwrap(await new MergePullHandler(github).execute(input)).outcome).toBe('merged');
    expect(requestsTo(emulator, 'PUT')).toMatchObject(
      methods.map((merge_method) => ({ body: { merge_method } })),
    );
  });

  test.each([200, 403])(
    'is found by trying when a %i does not say which are allowed',
    async (status) => {
      const { emulator, github, input, repository } = await setUpFront(({ pathname }) =>
        pathname.endsWith(repo) ? { status } : undefined,
      );
      repository.mergeMethods = ['rebase'];
      expect(unwrap(await new MergePullHandler(github).execute(input)).outcome).toBe('merged');
      expect(requestsTo(emulator, 'PUT').map(({ status }) => status)).toEqual([405, 405, 200]);
    },
  );
});

test('a server without the route of the merge queue is named as the cause', async () => {
  const { github, input, repository } = await setUpFront(({ pathname }) =>
    pathname.endsWith('/merge-async') ? { status: 404 } : undefined,
  );
  repository.rules.main = { mergeQueue: true };
  expect(await new MergePullHandler(github).execute(input)).toMatchObject({
    error: { code: 'QUEUE_UNAVAILABLE', suggestion: expect.stringContaining('Enterprise') },
  });
});
