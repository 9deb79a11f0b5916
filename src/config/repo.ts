import type { RepoPlace } from '../namespace/repo.ts';
import type { Fault } from './file.ts';
import { ID } from './pattern.ts';

/** `auto` names the repository that would be found anyway. With no setting, that one is read but not named. */
export type RepoSetting = { path: string } | 'auto' | false | undefined;

/** The repository that a setting gives to one namespace. `own` looks for the namespace's own. */
export function repoBy(setting: RepoSetting, own: () => RepoPlace | undefined): RepoPlace | undefined {
  if (setting === false) return undefined;
  if (typeof setting === 'object') return { path: setting.path, isNamed: true };
  const found = own();
  return found && { ...found, isNamed: setting === 'auto' };
}

/** Refuses a path that does not fit what the key at `place` stands for, whether it is set there or inherited. */
export function repoFault(place: string[], setting: RepoSetting, standsFor: 'one' | 'tenants' | 'projects'): Fault[] {
  if (typeof setting !== 'object') return [];
  const hasId = setting.path.includes(ID);
  const message = {
    one: hasId && `has ${ID}, but this is one namespace. Give it a path of its own, auto or false.`,
    tenants: !hasId && `has no ${ID}, so every tenant would share it. Put ${ID} in the path, or set it to false.`,
    projects: 'is one path, so every project would share it. Set it to auto or false here.',
  }[standsFor];
  return message ? [{ key: [...place, 'repo'], message }] : [];
}
