import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';

// No test may find a real key, a real memory or a real Redis, in this process or in one that it starts.
for (const name of Object.keys(process.env)) {
  if (/^(?:ANTHROPIC_|CLAUDE|CODEX_|MEMDREAM_|XDG_|REDIS_|FORCE_COLOR)/.test(name)) delete process.env[name];
}
const home = realpathSync(mkdtempSync(join(tmpdir(), 'memdream-home-')));
Object.assign(process.env, { HOME: home, CLAUDE_CONFIG_DIR: join(home, '.claude'), CODEX_HOME: join(home, '.codex') });
// Load env-paths now, so that the home folder it caches is the temporary one and not the user's.
await import('./env-paths.ts');

afterAll(() => rmSync(home, { recursive: true, force: true }));
