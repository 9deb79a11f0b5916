import { readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

/**
 * Spells a logged path as the disk does. An accent can be one character or two, and macOS takes either for the same
 * name, so logs, git and the disk often disagree. A name that is not on the disk is composed (NFC).
 */
export function spelledAsOnDisk(path: string): string {
  if (path.normalize('NFC') === path.normalize('NFD') || dirname(path) === path) return path;
  const [parent, name] = [spelledAsOnDisk(dirname(path)), basename(path)];
  const alike = namesIn(parent).filter((other) => other.normalize() === name.normalize());
  return join(parent, alike.includes(name) ? name : (alike[0] ?? name.normalize()));
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}
