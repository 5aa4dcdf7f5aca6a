import { readFileSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { orAbsent } from './paths.js';

const PASSWD = '/etc/passwd';

/**
 * The bubblewrap arguments that make `home` the account's home too. Java and ssh look it up there
 * and ignore `HOME`. The file that this needs is written to `folder`.
 */
export function mountAccount(home: string, shell: string, folder: string): string[] {
  // A container may run as a user that has no account.
  const user = orAbsent(userInfo);
  if (!user) return [];
  const file = join(folder, 'passwd');
  const entry = [user.username, 'x', user.uid, user.gid, '', home, shell].join(':');
  writeFileSync(file, `${entry}\n${readFileSync(PASSWD, 'utf8')}`);
  return ['--ro-bind', file, PASSWD];
}
