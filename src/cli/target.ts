import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { type Config, type ConfiguredNamespace, loadConfig, withoutRepos } from '../config/config.ts';
import { isFitName } from '../config/entries.ts';
import { configPath, hasConfig, userConfigPath } from '../config/locate.ts';
import { lookUp } from '../config/namespaces.ts';
import { repoBy } from '../config/repo.ts';
import { MemdreamError, withoutText } from '../errors.ts';
import { namespaceCalled } from '../fleet/listing.ts';
import { Fleet } from '../namespace/fleet.ts';
import { isFitFolder, isNamedMemory } from '../namespace/folder.ts';
import type { Namespace } from '../namespace/namespace.ts';
import { isWithin, realIfExists } from '../namespace/paths.ts';
import { safe, shortPath } from '../report/terminal.ts';
import { type FleetFlags, findTarget, folderTarget, type Target, type TargetFlags } from './folder-target.ts';
import { inform, warn } from './output.ts';

export { type TargetFlags, viewOf } from './folder-target.ts';

export function openFleet(flags: FleetFlags): Fleet {
  if (flags.repo)
    throw new MemdreamError('--repo is for one memory. Name it, or give each namespace a "repo" in the config.');
  const config = loadConfig(flags.config);
  return new Fleet(flags.repo === false ? withoutRepos(config) : config, flags.state);
}

/** Opens a configured name, else a folder, else the memory of the current project. */
export function openTarget(target: string | undefined, flags: TargetFlags): Target {
  const [cwd, env] = [process.cwd(), process.env];
  const fleet = hasConfig(flags.config, cwd, env) ? openFleet({ ...flags, repo: undefined }) : undefined;
  const { isChosen, isFallback } = configPath(flags.config, cwd, env);
  const named = fleet && byName(fleet, target, isFallback);
  const { found, view } = findTarget(target, flags, named?.memory);
  const listed = named ?? (fleet && lookUp(fleet.config, { memory: found.memory }));
  const own = listed ?? (fleet && target === undefined ? asProject(fleet.config, found) : undefined);
  if (!fleet || !own) return folderTarget({ found, view }, flags.state);

  // A config in the current folder may come from a cloned repository. Unless the user clearly chose it, its `via`
  // command does not run, it sends no code, and it cannot change the transcripts or the cap of a memory outside its
  // folder.
  const isMeant = isChosen || (named && !(isNamedMemory(own.name) && existsSync(own.name)));
  const isBeside = (path: string): boolean => isWithin(realIfExists(path), realIfExists(dirname(fleet.config.path)));
  if (!isMeant && !isBeside(own.memory)) {
    inform(
      'The settings in memdream.yaml apply to a memory outside its folder only if you add --config memdream.yaml.',
    );
    return folderTarget({ found, view }, fleet.stateRoot);
  }
  if (own.layout && flags.layout)
    throw new MemdreamError(
      `${fleet.config.path} sets the layout of ${own.name}. Leave out --layout, or change it there.`,
    );
  const { via, ...withoutVia } = own.settings;
  if (via && !isMeant) inform('The via command in memdream.yaml is used only if you add --config memdream.yaml.');
  // With no target, the project's own repository is the worktree that the person is in.
  let repo = target === undefined && !own.repo?.within ? repoBy(own.settings.repo, () => found.repo) : own.repo;
  if (flags.repo !== undefined) repo = found.repo;
  else if (repo?.isNamed && !isMeant) {
    inform('The repo setting in memdream.yaml lets code go to a model only if you add --config memdream.yaml.');
    repo = isBeside(repo.path) ? { ...repo, isNamed: false } : found.repo;
  }
  const opened = fleet.open({
    ...own,
    layout: own.layout ?? found.layout,
    transcripts: flags.transcripts?.length ? found.transcripts : own.transcripts,
    rules: flags.rules ? found.rules : own.rules?.filter(({ path }) => isMeant || isBeside(path)),
    repo,
    settings: isMeant ? own.settings : withoutVia,
  });
  opened.onSummaryError = (error) => warn(`Its summary is out of date. ${withoutText(error)}`);
  return { opened, view };
}

/** No listing finds the moved memory of a project that has no log yet, but the user's config is meant for every project. */
function asProject({ path, claudeCode: settings }: Config, found: Namespace): ConfiguredNamespace | undefined {
  if (!settings || path !== userConfigPath(process.env)) return undefined;
  return { ...found, layout: settings.layout, settings };
}

/** The user's config is found from everywhere, so its names must not hide a folder of notes that lies here. */
function byName(fleet: Fleet, target: string | undefined, isFallback: boolean): ConfiguredNamespace | undefined {
  if (target === undefined || !isFitName(target)) return undefined;
  if (!existsSync(target)) return namespaceCalled(fleet, target);
  const named = lookUp(fleet.config, { name: target });
  if (!named || !isFallback || !isFitFolder(realIfExists(target), fleet.config.places)) return named;
  inform(`${safe(target)} is taken as the folder here. The memory of that name is ${safe(shortPath(named.memory))}.`);
  return undefined;
}
