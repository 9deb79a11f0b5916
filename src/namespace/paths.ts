import { type Dirent, existsSync, readdirSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, sep } from 'node:path';
import { spelledAsOnDisk } from '../evidence/transcripts/spelling.ts';
import { compareText } from '../text/lists.ts';

export function homeOf(env: NodeJS.ProcessEnv): string {
  return realIfExists(env.HOME || env.USERPROFILE || homedir());
}

export function realIfExists(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : path;
}

/** The real path of one that another program recorded, perhaps with its accents in the other Unicode form. */
export function realOfRecorded(path: string): string {
  return realIfExists(spelledAsOnDisk(path));
}

export function isWithin(path: string, folder: string): boolean {
  return join(path, sep).startsWith(join(folder, sep));
}

export function expandHome(path: string, home: string): string {
  return /^~(?:[/\\]|$)/.test(path) ? join(home, path.slice(1)) : path;
}

export function abbreviateHome(path: string, home: string): string {
  return home !== sep && isWithin(path, home) ? `~${path.slice(home.length)}` : path;
}

/** Lists a folder in name order. A missing or unreadable folder counts as empty. */
export function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).sort((a, b) => compareText(a.name, b.name));
  } catch {
    return [];
  }
}
