import { randomUUID } from 'node:crypto';
import { cpSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { userConfigPath } from '../../src/config/locate.ts';
import { shippedFile } from '../../src/package.ts';

export type HookEvent = 'SessionStart' | 'PostToolUse' | 'SessionEnd';

interface SampleProject {
  cwd: string;
  /** The arguments that dream it from the stored replies. */
  dream: string[];
  /** What Claude Code sends to a hook in a new session. The note that is read is one that the dream leaves in doubt. */
  event(name: HookEvent): string;
}

/** Makes the sample a Claude Code project of the user at `home`, who has a config and has chosen no model. */
export function sampleProject(home: string): SampleProject {
  const sample = shippedFile('fixtures', 'sample');
  const [cwd, config] = [join(home, 'project'), userConfigPath({ HOME: home, USERPROFILE: home })];
  const folder = join(home, '.claude', 'projects', cwd.replace(/[^a-z\d]/gi, '-'));
  for (const dir of [cwd, dirname(config)]) mkdirSync(dir, { recursive: true });
  writeFileSync(config, 'claudeCode: true\n');
  cpSync(join(sample, 'memory'), join(folder, 'memory'), { recursive: true });
  cpSync(join(sample, 'transcripts'), folder, { recursive: true });
  const [log = ''] = readdirSync(join(sample, 'transcripts'));
  const read = { tool_name: 'Read', tool_input: { file_path: join(folder, 'memory', 'ferry-pass.md') } };
  return {
    cwd,
    dream: ['run', '--replies', join(sample, 'replies.jsonl')],
    event: (name) =>
      JSON.stringify({
        hook_event_name: name,
        session_id: randomUUID(),
        transcript_path: join(folder, log),
        cwd,
        ...(name === 'PostToolUse' && read),
      }),
  };
}
