import { join } from 'node:path';
import { Store } from '../../src/store/store.ts';
import { memdream, start } from '../support/cli.ts';
import { readFiles, tempDir, writeFiles } from '../support/files.ts';
import { human, session } from '../support/logs.ts';
import { STALE } from './tenants.ts';

export const event = (name, fields = {}) => JSON.stringify({ session_id: 'one', hook_event_name: name, ...fields });
export const START = event('SessionStart', { source: 'startup' });
export const SILENT = { code: 0, stdout: '' };

/** A Claude Code project with a stale note, and the hook as its settings would run it. */
export function claudeProject(env = {}) {
  const [cwd, config, state] = [tempDir(), tempDir(), tempDir()];
  const folder = join(config, 'projects', cwd.replace(/[^A-Za-z\d]/g, '-'));
  const log = session('one', { ...human('We upgraded staging to Postgres 17'), cwd });
  writeFiles(folder, { 'memory/MEMORY.md': '- [Staging](staging.md)\n', 'memory/staging.md': STALE, 'one.jsonl': log });
  const [line, settings] = [['hook', '--state', state], { CLAUDE_CONFIG_DIR: config, ...env }];
  const ending = event('SessionEnd', { cwd, transcript_path: join(folder, 'one.jsonl') });
  return {
    folder,
    store: new Store(join(folder, 'memory'), state),
    staging: () => readFiles(folder)['memory/staging.md'],
    start: () => memdream(line, { input: event('SessionStart', { cwd }), env: settings }),
    /** A real process, because it starts itself again, detached. */
    end: (more) => start(line, { input: ending, env: { ...settings, ...more } }).done,
    /** What `end` starts, waited for. */
    afterwards: (...args) => memdream([...line, '--detached', ...args], { cwd, env: settings }),
  };
}
