import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { DAILY_LOG, DEFAULT_LAYOUT, type Layout, PRESETS } from '../memory/layout.ts';

const DATED = /^\d{4}-\d\d-\d\d.*\.md$/i;

/**
 * The layout that was chosen, or else the one that the folder shows. Whatever was chosen, what OpenClaw keeps in a
 * workspace stays safe: a wrong flag, or a default meant for other namespaces, must not cost anyone their logs.
 */
export function findLayout(memory: string, chosen: Layout | undefined): Layout {
  const { openclaw } = PRESETS;
  if (isWorkspace(memory)) return { ...sparing(openclaw.appendOnly, chosen ?? openclaw), notesIn: openclaw.notesIn };
  if (keepsDailyLogs(memory)) return sparing(openclaw.appendOnly, chosen ?? openclaw);
  const parent = dirname(memory);
  // Its index is one folder up, so a second one would be read by nobody.
  if (basename(memory) === openclaw.notesIn && (isWorkspace(parent) || keepsDailyLogs(parent)))
    return sparing([DAILY_LOG], { ...(chosen ?? DEFAULT_LAYOUT), needsIndex: false });
  return chosen ?? DEFAULT_LAYOUT;
}

function sparing(globs: string[], layout: Layout): Layout {
  return { ...layout, appendOnly: [...new Set([...layout.appendOnly, ...globs])] };
}

function isWorkspace(folder: string): boolean {
  const has = (name: string): boolean => existsSync(join(folder, name));
  return has('SOUL.md') && ['AGENTS.md', 'IDENTITY.md', 'memory'].some(has);
}

function keepsDailyLogs(folder: string): boolean {
  return existsSync(join(folder, 'MEMORY.md')) && namesIn(join(folder, 'memory')).some((name) => DATED.test(name));
}

/** Whoever reads the notes names a folder that cannot be opened. */
function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}
