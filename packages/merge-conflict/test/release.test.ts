import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { unwrap } from '@jules-kit/core';
import { tempFolder } from '@jules-kit/e2e';
import { expect, onTestFinished, test, vi } from 'vitest';

test('a release pins its own version and copies no checker, unless a package is named', async () => {
  // What a release build writes into the code. It is read on import.
  vi.stubGlobal('RELEASED_PACKAGE', 'jules-merge@1.2.3');
  vi.resetModules();
  onTestFinished(() => void vi.unstubAllGlobals().resetModules());
  const { buildWorkflowYaml, InitHandler } = await import('../src/index.js');
  const outputDir = tempFolder();
  const { content } = unwrap(await new InitHandler().execute({ outputDir }));
  expect(content).toContain('PACKAGE: "jules-merge@1.2.3"');
  expect(content).toBe(buildWorkflowYaml());
  expect(readdirSync(join(outputDir, '.github/workflows'))).toEqual(['jules-merge-check.yml']);
  expect(buildWorkflowYaml({ package: '@acme/merge@2.0.0' })).not.toContain('1.2.3');
});
