import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { type Config, type ConfiguredNamespace, loadConfig } from '../config/config.ts';
import { isFitName } from '../config/entries.ts';
import { configPath, hasConfig } from '../config/locate.ts';
import { lookUp, namespaceNamed } from '../config/namespaces.ts';
import { MemdreamError } from '../errors.ts';
import { Fleet } from '../namespace/fleet.ts';
import { isNamedMemory } from '../namespace/folder.ts';
import type { Namespace } from '../namespace/namespace.ts';
import { isWithin, realIfExists } from '../namespace/paths.ts';
import type { View } from '../report/terminal.ts';
import { Store } from '../store/store.ts';
import { type FleetFlags, findTarget, type TargetFlags } from './folder-target.ts';
import { inform } from './output.ts';

export { type TargetFlags, viewOf } from './folder-target.ts';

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
  const { found, view } = findTarget(target, flags, named?.memory);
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
  if (own.layout && flags.layout)
    throw new MemdreamError(
      `${fleet.config.path} sets the layout of ${own.name}. Leave out --layout, or change it there.`,
    );
  const { via, ...withoutVia } = own.settings;
  if (via && !isMeant) inform('The via command in memdream.yaml is used only if you add --config memdream.yaml.');
  const namespace = {
    ...own,
    layout: own.layout ?? found.layout,
    transcripts: flags.transcripts?.length ? found.transcripts : own.transcripts,
    rules: flags.rules ? found.rules : own.rules?.filter(({ path }) => isMeant || isBeside(path)),
    settings: isMeant ? own.settings : withoutVia,
  };
  return { namespace, store: fleet.store(namespace), view, configured: { fleet, namespace } };
}

function byName(config: Config, target: string | undefined): ConfiguredNamespace | undefined {
  if (target === undefined || !isFitName(target)) return undefined;
  return existsSync(target) ? lookUp(config, { name: target }) : namespaceNamed(config, target);
}
