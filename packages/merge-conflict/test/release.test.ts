import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { unwrap } from '@jules-kit/core';
import { tempFolder } from '@jules-kit/e2e';
import { expect, test, vi } from 'vitest';

// What a release build writes into the code.
vi.stubGlobal('RELEASED_PACKAGE', 'jules-merge@1.2.3');
const { buildWorkflowYaml, InitHandler } = await import('../src/index.js');

test('a release pins its own version and copies no checker, unless a package is named', async () => {
  const outputDir = tempFolder();
  const { content } = unwrap(await new InitHandler().execute({ outputDir }));
  expect(content).toContain('PACKAGE: "jules-merge@1.2.3"');
  expect(content).toBe(buildWorkflowYaml());
  expect(readdirSync(join(outputDir, '.github/workflows'))).toEqual(['jules-merge-check.yml']);
  expect(buildWorkflowYaml({ package: '@acme/merge@2.0.0' })).not.toContain('1.2.3');
});
