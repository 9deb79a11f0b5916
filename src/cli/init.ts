import { writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { loadConfig } from '../config/config.ts';
import { discover } from '../config/discover.ts';
import { nearConfigPath } from '../config/locate.ts';
import { listNamespaces } from '../config/namespaces.ts';
import { configText } from '../config/template.ts';
import { errorCode, MemdreamError } from '../errors.ts';
import { configFolder } from '../namespace/claude-code.ts';
import { homeOf, realIfExists } from '../namespace/paths.ts';
import { safe, shortPath } from '../report/terminal.ts';
import { count, shellWord } from '../text/wording.ts';
import { type ExitCode, print, warn } from './output.ts';

const NAMES_SHOWN = 10;

export default async function initCommand(flags: { json?: boolean; config?: string }): Promise<ExitCode> {
  const [cwd, env] = [process.cwd(), process.env];
  const path = nearConfigPath(flags.config, cwd, env);
  const places = { home: homeOf(env), config: configFolder(env, cwd) };
  create(path, configText(discover(cwd, places), realIfExists(dirname(path))));

  const { namespaces, failed } = listNamespaces(loadConfig(path));
  const names = namespaces.map(({ name }) => name);
  print(flags.json, { path, namespaces: names, failed }, () => {
    const wrote = `Wrote ${safe(shortPath(path))}`;
    if (names.length === 0)
      return `${wrote}, but found no memory below this folder or in Claude Code. Name yours under "namespaces".\n`;
    const shown = names.slice(0, NAMES_SHOWN).map(safe);
    if (names.length > NAMES_SHOWN) shown.push(`and ${count(names.length - NAMES_SHOWN, 'other')}`);
    const option = flags.config ? ` --config ${safe(shellWord(flags.config))}` : '';
    return `${wrote} with ${count(names.length, 'namespace')}:\n  ${shown.join('\n  ')}\n\nTo see what dreaming would cost: memdream run --all --estimate${option}\n`;
  });
  for (const { name, error } of failed) warn(`${name}: ${error}`);
  return failed.length > 0 ? 1 : 0;
}

function create(path: string, text: string): void {
  try {
    writeFileSync(path, text, { flag: 'wx' });
  } catch (error) {
    const code = errorCode(error);
    const cause = code === 'EEXIST' ? `${path} exists, and was left as it is` : `Could not write ${path} (${code})`;
    throw new MemdreamError(`${cause}. To write another file: memdream init --config FILE`);
  }
}
