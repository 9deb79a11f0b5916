import { dirname, join } from 'node:path';
import { userConfigPath } from '../../src/config/locate.ts';
import { Store } from '../../src/store/store.ts';
import { memdream } from '../support/cli.ts';
import { tempDir, writeFiles } from '../support/files.ts';
import { human, session } from '../support/logs.ts';
import { tempRepo } from '../support/repo.ts';
import { event } from './claude-project.ts';
import { STALE } from './tenants.ts';

export const BUILD = 'The build starts in `tools/build.sh`.\n';

/** A user's home with one Claude Code project in git. Its notes cite a file and a stale fact. */
export function usersProject(more = {}) {
  const [home, repo] = [tempDir(), tempRepo()];
  const cwd = repo.dir;
  const env = {
    HOME: home,
    CLAUDE_CONFIG_DIR: join(home, '.claude'),
    XDG_DATA_HOME: join(home, 'data'),
    CLAUDE_PROJECT_DIR: cwd,
    ...more,
  };
  const folder = join(env.CLAUDE_CONFIG_DIR, 'projects', cwd.replace(/[^A-Za-z\d]/g, '-'));
  const memory = join(folder, 'memory');
  repo.commit('Add the build', { 'tools/build.sh': 'make all\n', 'README.md': 'A shop.\n' });
  writeFiles(folder, {
    'memory/MEMORY.md': '- [Staging](staging.md)\n- [Build](build.md)\n',
    'memory/staging.md': STALE,
    'memory/build.md': BUILD,
    'one.jsonl': session('one', { ...human('We upgraded staging to Postgres 17'), cwd }),
  });
  let calls = 0;
  const events = {
    start: () => event('SessionStart', { cwd, source: 'startup', session_id: `session-${calls++}` }),
    end: () => event('SessionEnd', { cwd, transcript_path: join(folder, 'one.jsonl') }),
    read: (file_path) =>
      event('PostToolUse', { cwd, tool_name: 'Read', tool_input: { file_path }, tool_use_id: `call-${calls++}` }),
  };
  const run = (line, input = '') => memdream(line.split(' '), { cwd, env, input });
  /** Runs the hook in this process, which then does the detached work before it returns. */
  const hook = async (input, flags = '--from setup') => {
    const { code, stdout } = await run(`hook ${flags}`.trim(), input);
    const { hookSpecificOutput, systemMessage } = JSON.parse(stdout || '{}');
    return { code, forAgent: hookSpecificOutput?.additionalContext, forPerson: systemMessage };
  };
  const stateRoot = join(env.XDG_DATA_HOME, 'memdream');
  return {
    home,
    repo,
    env,
    memory,
    events,
    run,
    hook,
    stateRoot,
    store: new Store(memory, stateRoot),
    start: () => hook(events.start()),
    end: () => hook(events.end()),
    read: (note) => hook(events.read(join(memory, note))),
    configure: (text) => writeFiles(dirname(userConfigPath(env)), { 'memdream.yaml': `claudeCode: true\n${text}\n` }),
  };
}
