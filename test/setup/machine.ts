import { chmodSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { placesIn } from '../../src/setup/places.ts';
import { shellWord } from '../../src/text/wording.ts';
import { STALE } from '../cli/tenants.ts';
import { memdream } from '../support/cli.ts';
import { tempDir, writeFiles } from '../support/files.ts';
import { human, session } from '../support/logs.ts';

/** Each stand-in keeps its state in files in `$here`. */
export const STAND_INS = {
  crontab: `if [ "$1" != -l ]; then /bin/cat > "$here/table"
elif [ -f "$here/table" ]; then /bin/cat "$here/table"
else echo 'no crontab for you' >&2; exit 1; fi`,
  systemctl: `case $2 in
is-*) [ -f "$here/on" ] ;;
enable) : > "$here/on" ;;
disable) /bin/rm "$here/on" ;;
esac`,
  launchctl: `case $1 in
print) [ -f "$here/on" ] ;;
bootstrap) [ ! -f "$here/on" ] && : > "$here/on" ;;
bootout) /bin/rm "$here/on" ;;
esac`,
};

/** A home with one Claude Code project. Its PATH has only the given stand-ins, so no real scheduler is reached. */
export function machine({
  programs = { crontab: STAND_INS.crontab },
  name = 'my home',
  files = {},
  env: more = {},
} = {}) {
  const [home, bin] = [join(tempDir(), name), tempDir()];
  const env = { HOME: home, PATH: bin, CLAUDE_CONFIG_DIR: undefined, CODEX_HOME: undefined, ...more };
  const install = (program, script) => {
    writeFileSync(
      join(bin, program),
      `#!/bin/sh\nhere=${shellWord(bin)}\necho ${program} "$@" >> "$here/calls"\n${script}\n`,
    );
    chmodSync(join(bin, program), 0o755);
  };
  const addProject = (project) => {
    const cwd = join(home, project);
    const folder = join(env.CLAUDE_CONFIG_DIR ?? join(home, '.claude'), 'projects', cwd.replace(/[^A-Za-z\d]/g, '-'));
    const log = session('one', { ...human('We upgraded staging to Postgres 17'), cwd });
    mkdirSync(cwd, { recursive: true });
    writeFiles(folder, {
      'memory/MEMORY.md': '- [Staging](staging.md)\n',
      'memory/staging.md': STALE,
      'one.jsonl': log,
    });
    return { cwd, folder, staging: () => read(join(folder, 'memory/staging.md')) };
  };
  for (const [program, script] of Object.entries(programs)) install(program, script);
  const shop = addProject('shop');
  writeFiles(home, files);
  const run = (args, options = {}) => memdream(args, { cwd: home, ...options, env: { ...env, ...options.env } });
  return {
    home,
    bin,
    env,
    shop,
    addProject,
    install,
    run,
    places: placesIn(env),
    setup: (...flags) => run(['setup', '--yes', ...flags]),
    remove: (...flags) => run(['setup', '--remove', ...flags]),
    crontab: () => read(join(bin, 'table')),
    calls: () => (read(join(bin, 'calls')) ?? '').split('\n').filter(Boolean),
  };
}

export function read(path) {
  return existsSync(path) ? readFileSync(path, 'utf8') : undefined;
}

export function readJson(path) {
  return JSON.parse(read(path).trim());
}
