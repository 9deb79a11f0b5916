import { existsSync, readFileSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import { errorCode, MemdreamError } from '../errors.ts';
import { asObject, asString } from '../evidence/transcripts/formats/format.ts';
import { checkoutOf } from './git.ts';
import { expandHome } from './paths.ts';

export interface SettingsPlaces {
  cwd: string;
  root: string;
  config: string;
  home: string;
  managed?: string;
}

const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
};
export const MANAGED_FOLDER = MANAGED_FOLDERS[process.platform] ?? '/etc/claude-code';

/** Where `autoMemoryDirectory` puts the memory, and the settings file that says so. */
export function movedMemory(places: SettingsPlaces): { memory: string; file: string } | undefined {
  const { cwd, root, config, home, managed = MANAGED_FOLDER } = places;
  const inProject = (name: string): string[] =>
    [cwd, checkoutOf(cwd) ?? cwd, root].map((folder) => join(folder, '.claude', name));
  const user = join(config, 'settings.json');
  const project = [...inProject('settings.local.json'), ...inProject('settings.json')].filter((file) => file !== user);

  for (const file of [join(managed, 'managed-settings.json'), ...project, user]) {
    const memory = expandHome(settingIn(file) ?? '', home);
    // Claude Code ignores a relative path.
    if (!isAbsolute(memory)) continue;
    // Project settings can come from a cloned repository, which must not point a dream at an arbitrary folder.
    if (project.includes(file) && existsSync(memory) && !existsSync(join(memory, 'MEMORY.md'))) {
      throw new MemdreamError(
        `${file} puts the memory in ${memory}, which has no MEMORY.md. If that is the memory folder, name it: memdream run FOLDER --transcripts PATH`,
      );
    }
    return { memory: resolve(memory), file };
  }
  return undefined;
}

function settingIn(file: string): string | undefined {
  try {
    return asString(asObject(JSON.parse(readFileSync(file, 'utf8').trim() || '{}'))?.autoMemoryDirectory);
  } catch (error) {
    const code = errorCode(error);
    if (code === 'ENOENT' || code === 'ENOTDIR') return undefined;
    throw new MemdreamError(
      `${file} ${code ? `could not be read (${code})` : 'is not valid JSON'}, and it may say where the memory is. Repair it, or name the memory folder: memdream run FOLDER`,
    );
  }
}
