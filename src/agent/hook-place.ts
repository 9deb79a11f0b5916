import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { configFolder, fixedFolderName, LONGEST_NAME, namesOf, projectRoot } from '../namespace/claude-paths.ts';
import { movedMemory } from '../namespace/claude-settings.ts';
import { expandHome, homeOf, realIfExists } from '../namespace/paths.ts';
import { defaultStateRoot, StatePlace } from '../store/state-place.ts';

/** A memory's real path, and where its state is. */
export interface HookPlace {
  memory: string;
  place: StatePlace;
}

/** The only settings that a hook needs before it reads a bulletin. */
const DECISIVE_KEY = /^[^#\n]*\b(?:state|startPaused)["']?\s*:.*$/gm;
const PLAIN_STATE = /^state: +(["']?)([\w~./][^"'#\\]*?)\1(?: +#.*| *)$/;

/**
 * Finds the current project's memory and state without opening a log or parsing a config, which take too long for a
 * hook. Returns `unsure` if it takes those to tell. `configs` are the ones that exist or were named, the one in use first.
 */
export function guessPlace(configs: string[], state: string | undefined): HookPlace | 'none' | 'unsure' {
  const [cwd, env] = [realIfExists(process.cwd()), process.env];
  const [home, config, root] = [homeOf(env), configFolder(env, cwd), projectRoot(cwd)];
  const configured = stateRootIn(configs, home);
  const fixed = fixedFolderName(env);
  const names = fixed ? [fixed] : namesOf(root);
  const moved = movedMemory({ cwd, home, config, root })?.memory;
  if (!configured || (!moved && names.some(({ length }) => length > LONGEST_NAME))) return 'unsure';

  const folders = moved ? [moved] : names.map((name) => join(config, 'projects', name, 'memory'));
  const [found, other] = folders.filter(existsSync);
  if (found === undefined) return 'none';
  if (other !== undefined || found !== folders[0]) return 'unsure';
  const memory = realIfExists(found);
  return { memory, place: new StatePlace(memory, state ?? configured) };
}

/** Returns undefined unless the configs have no decisive key, or only a plain `state` line in the one in use. */
function stateRootIn(configs: string[], home: string): string | undefined {
  try {
    const [own = [], ...others] = configs.map((path) => readFileSync(path, 'utf8').match(DECISIVE_KEY) ?? []);
    if (own.length > 1 || others.flat().length > 0) return undefined;
    if (own[0] === undefined) return defaultStateRoot();
    const written = PLAIN_STATE.exec(own[0].trimEnd().replace(/^\ufeff/, ''))?.[2];
    return written && resolve(realIfExists(dirname(configs[0] ?? '')), expandHome(written, home));
  } catch {
    // The config reader explains what is wrong with the file.
    return undefined;
  }
}
