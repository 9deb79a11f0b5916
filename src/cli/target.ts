import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { type Config, type ConfiguredNamespace, loadConfig } from '../config/config.ts';
import { isFitName } from '../config/entries.ts';
import { configPath, hasConfig } from '../config/locate.ts';
import { lookUp, namespaceNamed } from '../config/namespaces.ts';
import { Fleet } from '../fleet/fleet.ts';
import { findNamespace } from '../namespace/find.ts';
import { isNamedMemory } from '../namespace/folder.ts';
import type { Namespace } from '../namespace/namespace.ts';
import { isWithin, realIfExists } from '../namespace/paths.ts';
import { paintFor, safe, shortPath, type View } from '../report/terminal.ts';
import { Store } from '../store/store.ts';
import { shellWord } from '../text/wording.ts';
import { inform } from './output.ts';

interface FleetFlags {
  config?: string;
  state?: string;
}

/** The flags that every command on a namespace takes. */
export interface TargetFlags extends FleetFlags {
  json?: boolean;
  transcripts?: string[];
  rules?: string[];
}

export interface Target {
  namespace: Namespace;
  store: Store;
  view: View;
  configured?: { fleet: Fleet; namespace: ConfiguredNamespace };
}

export function openFleet(flags: FleetFlags): Fleet {
  return new Fleet(loadConfig(flags.config), flags.state);
}

/** A configured name, else a folder, else the memory of the current project. */
export function openTarget(target: string | undefined, flags: TargetFlags): Target {
  const [cwd, env] = [process.cwd(), process.env];
  const fleet = hasConfig(flags.config, cwd, env) ? openFleet(flags) : undefined;
  const named = fleet && byName(fleet.config, target);
  const found = findNamespace(named?.memory ?? target, {
    transcripts: flags.transcripts,
    rules: flags.rules,
    cwd,
    env,
  });
  if (target === undefined) inform(`Memory: ${safe(shortPath(found.memory))}`);
  const view = viewOf(target === undefined ? folderWord(found.memory) : typedWord(target), flags);
  const own = named ?? (fleet && lookUp(fleet.config, { memory: found.memory }));
  if (!fleet || !own) return { namespace: found, store: new Store(found.memory, flags.state), view };

  // A config that was merely found may have come with a clone. Unless the user clearly meant it, its command
  // does not run, and it cannot give their own memory other transcripts or a higher cap.
  const isMeant =
    configPath(flags.config, cwd, env).isChosen || (named && !(isNamedMemory(own.name) && existsSync(own.name)));
  const isBeside = (path: string): boolean => isWithin(realIfExists(path), realIfExists(dirname(fleet.config.path)));
  if (!isMeant && !isBeside(own.memory)) {
    inform(
      'The settings in memdream.yaml apply to a memory outside its folder only if you add --config memdream.yaml.',
    );
    return { namespace: found, store: fleet.store(found), view };
  }
  const { via, ...withoutVia } = own.settings;
  if (via && !isMeant) inform('The via command in memdream.yaml is used only if you add --config memdream.yaml.');
  const namespace = {
    ...own,
    transcripts: flags.transcripts?.length ? found.transcripts : own.transcripts,
    rules: flags.rules ? found.rules : own.rules?.filter(({ path }) => isMeant || isBeside(path)),
    settings: isMeant ? own.settings : withoutVia,
  };
  return { namespace, store: fleet.store(namespace), view, configured: { fleet, namespace } };
}

/** For output about one namespace. `word` is its name or folder, as it has to be typed. */
export function viewOf(word: string, flags: FleetFlags): View {
  const options = (['config', 'state'] as const).flatMap((name) =>
    flags[name] ? [`--${name}`, shellWord(flags[name])] : [],
  );
  return { paint: paintFor(process.stdout, process.env), target: safe([word, ...options].join(' ')) };
}

function byName(config: Config, target: string | undefined): ConfiguredNamespace | undefined {
  if (target === undefined || !isFitName(target)) return undefined;
  return existsSync(target) ? lookUp(config, { name: target }) : namespaceNamed(config, target);
}

function typedWord(target: string): string {
  return shellWord(target.startsWith('-') ? `./${target}` : target);
}

/** A bare word could be taken for a configured name. */
function folderWord(memory: string): string {
  const path = shortPath(memory);
  if (path.startsWith('~/')) return `~/${shellWord(path.slice(2))}`;
  return typedWord(isFitName(path) ? `./${path}` : path);
}
