import { MemdreamError } from '../../src/errors.ts';
import type { RepoCase } from '../repo/case.ts';
import { generated } from '../repo/generated.ts';
import { projects } from '../repo/projects.ts';
import type { Scenario, Split } from '../scenario.ts';
import { contracts } from './contracts.ts';
import { large } from './large.ts';
import { longmemeval } from './longmemeval.ts';
import { memorycode } from './memorycode.ts';
import { sprawl } from './sprawl.ts';
import { stale } from './stale.ts';
import { written } from './written.ts';

const OURS = new Map<string, (split: Split) => Scenario[]>([
  ['own', (split) => written(`${split}/own`)],
  ['contracts', contracts],
  ['sprawl', sprawl],
  ['lessons', (split) => written(`${split}/lessons`)],
  ['large', large],
]);
const PUBLIC = new Map(Object.entries({ stale, longmemeval, memorycode }));
/** These suites have runners of their own. */
const OWN_RUNNERS = ['repo', 'projects', 'index', 'outcome'];

export function loadSuites(split: Split, data?: string, only?: string[]): Map<string, Scenario[]> {
  const load = (name: string): Scenario[] => {
    const [ours, theirs] = [OURS.get(name), PUBLIC.get(name)];
    if (ours) return ours(split);
    if (!theirs)
      throw new MemdreamError(
        `There is no suite "${name}". Choose from ${[...OURS.keys(), ...PUBLIC.keys(), ...OWN_RUNNERS].join(', ')}.`,
      );
    if (!data) throw new MemdreamError(`The suite ${name} is public data. Give its folder with --data.`);
    return theirs(split, data);
  };
  const names = only?.filter((name) => !OWN_RUNNERS.includes(name)) ?? [...OURS.keys(), ...(data ? PUBLIC.keys() : [])];
  return new Map(names.map((name) => [name, load(name)]));
}

export interface RepoChoice {
  split: Split;
  only?: string[];
  projects?: string;
  project?: string[];
}

export function loadRepoSuites({ split, only, projects: folder, project }: RepoChoice): Map<string, RepoCase[]> {
  if (!folder && (project || only?.includes('projects')))
    throw new MemdreamError('The suite projects is public data. Give the folder of its clones with --projects.');
  const suites = new Map<string, RepoCase[]>();
  if (only?.includes('repo') ?? true) suites.set('repo', generated(split));
  if (folder) suites.set('projects', projects(folder, project));
  return suites;
}
