import { unwrap } from '@jules-kit/core';
import {
  BranchRulesHandler,
  ChecksHandler,
  ClosePullHandler,
  CommentHandler,
  ViewPullHandler,
} from '@jules-kit/pr';
import { describe, expect, test } from 'vitest';
import { repo, requestsTo, setUpPull } from './support.js';

describe('checks', () => {
  test('are none, pending, failing or passing, and a silent required one is pending', async () => {
    const { emulator, github, pull, repository } = await setUpPull();
    const read = async () =>
      unwrap(
        await new ChecksHandler(github).execute({ repo, base: 'main', heads: [pull.headSha] }),
      )[pull.headSha];
    expect(await read()).toEqual({ state: 'none', checks: [] });
    emulator.github.setCheck(pull, { name: 'label', conclusion: 'skipped' });
    repository.rules.main = { requiredChecks: ['test'] };
    expect(await read()).toMatchObject({
      state: 'pending',
      checks: [{ name: 'test', required: true }, { name: 'label' }],
    });
    emulator.github.setStatus(pull, { context: 'test', state: 'error', description: '2 failed' });
    expect(await read()).toMatchObject({
      state: 'failing',
      checks: [{ name: 'test', summary: '2 failed' }, {}],
    });
    emulator.github.setStatus(pull, { context: 'test', state: 'success' });
    expect((await read())?.state).toBe('passing');
    for (let index = 0; index < 120; index++) {
      emulator.github.setCheck(pull, {
        name: `shard ${index}`,
        conclusion: index === 110 ? 'timed_out' : 'success',
      });
    }
    expect((await read())?.checks[0]).toMatchObject({ name: 'shard 110', state: 'failing' });
  });

  test('are left out of a view when the token may not read them', async () => {
    const { emulator, github, input } = await setUpPull();
    emulator.faults.add({ path: /check-runs/, status: 403 });
    const view = unwrap(await new ViewPullHandler(github).execute(input));
    expect(view).toMatchObject({
      mergeable: true,
      checks: undefined,
      files: [{ path: 'cart.js', additions: 1 }],
    });
  });

  test('a branch tells of its queue and its default method', async () => {
    const { github, repository } = await setUpPull();
    repository.rules.main = { mergeQueue: true };
    repository.mergeMethods = ['rebase', 'squash'];
    expect(unwrap(await new BranchRulesHandler(github).execute({ repo, branch: 'main' }))).toEqual({
      mergeQueue: true,
      requiredChecks: [],
      method: 'squash',
      headSha: await repository.head('main'),
    });
  });
});

describe('comments', () => {
  test('a lost reply gives the new comment, not an earlier one with the same words', async () => {
    const { emulator, github, pull, input } = await setUpPull();
    const comment = async () =>
      unwrap(await new CommentHandler(github).execute({ ...input, body: 'LGTM' }));
    await comment();
    emulator.faults.add({ method: 'POST', kind: 'lose-reply', status: 502 });
    expect((await comment()).commentUrl).toBe(`${pull.url}#issuecomment-${pull.comments[1]?.id}`);
    expect(pull.comments).toHaveLength(2);
  });

  test('one that may or may not have arrived is never sent again', async () => {
    const { emulator, github, input } = await setUpPull();
    emulator.faults.add({ method: 'POST', kind: 'drop' });
    const result = await new CommentHandler(github).execute({ ...input, body: 'LGTM' });
    expect(result).toMatchObject({ error: { code: 'OUTCOME_UNKNOWN' } });
    expect(requestsTo(emulator, 'POST')).toHaveLength(1);
  });

  test('a key posts once', async () => {
    const { github, pull, input } = await setUpPull();
    const posted = [];
    for (const key of ['a', 'a', 'b']) {
      posted.push(
        unwrap(await new CommentHandler(github).execute({ ...input, body: 'Replaced', key }))
          .posted,
      );
    }
    expect(posted).toEqual([true, false, true]);
    expect(pull.comments).toHaveLength(2);
  });
});

test('closing survives a lost reply, and leaves a merged pull request merged', async () => {
  const { emulator, github, pull, input } = await setUpPull();
  const close = async () => unwrap(await new ClosePullHandler(github).execute(input)).state;
  emulator.faults.add({ method: 'PATCH', kind: 'lose-reply' });
  expect(await close()).toBe('closed');
  emulator.github.setState(pull, 'merged');
  expect(await close()).toBe('merged');
  expect(requestsTo(emulator, 'PATCH')).toHaveLength(1);
});
