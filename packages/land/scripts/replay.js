// Puts the newest changes of a local repository through the gate, and prints what it would hold.
// Usage: node packages/land/scripts/replay.js REPOSITORY [COUNT] [TEST COMMAND]
import { LocalRepository, readLog } from '@jules-kit/git';
import { scanChanges } from '@jules-kit/merge-conflict';
import { inspectChanges, ProjectConfigSchema } from '../dist/internal.js';

const [path, count = '300', testCommand] = process.argv.slice(2);
if (!path) throw new Error('Give the path of a repository.');
const config = ProjectConfigSchema.parse({});

await LocalRepository.use(path, async (git) => {
  const log = await readLog(git, { revisions: ['HEAD'], firstParent: true, limit: Number(count) });
  const merged = log.filter(({ parents }) => parents.length > 0);
  const held = {};
  for (const { id, parents, message } of merged) {
    // A merge stands for the branch that it merged; any other commit for a squashed one.
    const [base, head = id] = parents;
    const changes = [{ id, head }];
    const { findings } = (await inspectChanges(git, { base, changes, config, testCommand })).get(
      id,
    );
    const scan = await scanChanges(git, { name: 'base', commit: base }, [
      { id, head, title: message },
    ]);
    for (const { subject, files } of scan.changes[0].undoes) {
      findings.push({ rule: 'undoes_base', message: `undoes "${subject}" in ${files.join(', ')}` });
    }
    if (findings.length === 0) continue;
    for (const reason of new Set(['any', ...findings.map(({ rule }) => rule)])) {
      held[reason] = (held[reason] ?? 0) + 1;
    }
    console.log(`${id.slice(0, 7)} ${message.split('\n', 1)[0]}`);
    for (const finding of findings) {
      console.log(`  ${finding.rule}: ${finding.message}`);
      for (const line of finding.lines?.slice(0, 6) ?? []) console.log(`      ${line}`);
    }
  }
  console.log(JSON.stringify({ at: log[0]?.id.slice(0, 7), changes: merged.length, held }));
});
