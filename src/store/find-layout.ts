import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { DAILY_LOG, DEFAULT_LAYOUT, type Layout, PRESETS } from '../memory/layout.ts';
import { entriesOf } from '../namespace/paths.ts';

const DATED = /^\d{4}-\d\d-\d\d.*\.md$/i;

/**
 * Returns the chosen layout, or else the one detected from the folder. OpenClaw's logs stay protected either way, so
 * that a wrong flag, or a default meant for other namespaces, cannot destroy them.
 */
export function findLayout(memory: string, chosen: Layout | undefined): Layout {
  const { openclaw } = PRESETS;
  if (isWorkspace(memory))
    return { ...withAppendOnly(openclaw.appendOnly, chosen ?? openclaw), notesIn: openclaw.notesIn };
  if (keepsDailyLogs(memory)) return withAppendOnly(openclaw.appendOnly, chosen ?? openclaw);
  const parent = dirname(memory);
  // This is a workspace's notes folder. Its index is one folder up, and nobody would read a second one.
  if (basename(memory) === openclaw.notesIn && (isWorkspace(parent) || keepsDailyLogs(parent)))
    return withAppendOnly([DAILY_LOG], { ...(chosen ?? DEFAULT_LAYOUT), needsIndex: false });
  return chosen ?? DEFAULT_LAYOUT;
}

function withAppendOnly(globs: string[], layout: Layout): Layout {
  return { ...layout, appendOnly: [...new Set([...layout.appendOnly, ...globs])] };
}

function isWorkspace(folder: string): boolean {
  const has = (name: string): boolean => existsSync(join(folder, name));
  return has('SOUL.md') && ['AGENTS.md', 'IDENTITY.md', 'memory'].some(has);
}

function keepsDailyLogs(folder: string): boolean {
  return (
    existsSync(join(folder, 'MEMORY.md')) && entriesOf(join(folder, 'memory')).some(({ name }) => DATED.test(name))
  );
}
