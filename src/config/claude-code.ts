import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import {
  type ProjectFolder,
  projectAt,
  projectFolders,
  rootOfFolder,
  transcriptsOfFolder,
  workingFolders,
} from '../namespace/claude-code.ts';
import { repoOfProject } from '../namespace/find.ts';
import { foldersDownTo, inMainCheckout } from '../namespace/git.ts';
import { abbreviateHome, entriesOf, isWithin, realIfExists } from '../namespace/paths.ts';
import { claudeCodeRules } from '../namespace/rule-sources.ts';
import {
  type SubagentMemory,
  sourcesOfSubagent,
  subagentMemoriesIn,
  subagentMemoryAt,
} from '../namespace/subagents.ts';
import { digest } from '../text/digest.ts';
import { groupBy } from '../text/lists.ts';
import { once } from '../text/once.ts';
import type { Candidate } from './candidates.ts';
import type { Config } from './config.ts';
import { movedMemories } from './moved.ts';
import { repoBy } from './repo.ts';

type Found = Omit<Candidate, 'settings'>;

/** What `claudeCode` adds: each project's memory, and each moved or subagent's one that is not among the `listed` folders. */
export function claudeCodeMemories(places: Config['places'], listed: { memory: string }[] = []): Found[] {
  const logs = join(places.config, 'projects');
  const [cwds, folders] = [workingFolders(logs), once(() => projectFolders(logs))];
  const found = projectCandidates(places, folders);
  const moved = movedMemories(places, cwds, folders).map((each) => ({
    ...each,
    name: `${wordsOf(abbreviateHome(each.memory, places.home))}.moved`,
  }));
  for (const more of [subagentCandidates(places, cwds, folders), moved]) {
    const taken = [...listed, ...found];
    const isFree = ({ memory }: Found): boolean =>
      !taken.some((other) => isWithin(memory, other.memory) || isWithin(other.memory, memory));
    found.push(...withDistinctNames(more, ({ memory }) => memory).filter(isFree));
  }
  return found;
}

/** The name that `claudeCode` gives to a memory at this path, which need not exist. Undefined for any other path. */
export function claudeCodeNameOf(memory: string, { config, home }: Config['places']): string | undefined {
  const project = basename(dirname(memory));
  if (memory === join(realIfExists(join(config, 'projects')), project, 'memory')) return projectName(project, home);
  const subagent = subagentMemoryAt(memory, config);
  return subagent && nameOf(subagent, home);
}

function projectCandidates({ config, home }: Config['places'], folders: () => ProjectFolder[]): Found[] {
  const projects = join(config, 'projects');
  const owners = entriesOf(projects)
    .filter(({ name }) => existsSync(join(projects, name, 'memory')))
    .map(({ name }) => ({ name: projectName(name, home), own: join(projects, name) }));
  return withDistinctNames(owners, ({ own }) => basename(own)).map(({ name, own }) => ({
    name,
    memory: realIfExists(join(own, 'memory')),
    transcripts: () => transcriptsOfFolder(own, folders()),
    rules: () => claudeCodeRules(config, projectAt(rootOfFolder(own, folders()), folders())),
    repo: (setting) => repoBy(setting, () => repoOfProject(own, rootOfFolder(own, folders()), home)),
  }));
}

/** A worktree holds a copy of its project's subagent memories, so only the main checkout is searched. */
function subagentCandidates(places: Config['places'], cwds: string[], folders: () => ProjectFolder[]): Found[] {
  const owners = cwds.flatMap(foldersDownTo).map(inMainCheckout);
  const holders = new Set([places.config, ...owners.map((owner) => join(owner, '.claude'))]);
  const all = [...holders].flatMap((holder) => subagentMemoriesIn(holder, places.config));
  const memories = new Map(all.map((each) => [realIfExists(each.memory), each]));
  return Array.from(memories, ([memory, subagent]): Found => {
    const sources = once(() => sourcesOfSubagent(subagent, folders(), places));
    return {
      name: nameOf(subagent, places.home),
      memory,
      transcripts: () => sources().transcripts,
      rules: () => sources().rules,
      repo: (setting) => repoBy(setting, () => sources().repo),
    };
  });
}

/** Each of several that have one name gets a suffix from its key. */
function withDistinctNames<T extends { name: string }>(all: T[], keyOf: (each: T) => string): T[] {
  return [...groupBy(all, ({ name }) => name)].flatMap(([name, twins]) =>
    twins.length === 1 ? twins : twins.map((each) => ({ ...each, name: `${name}-${digest(keyOf(each)).slice(0, 4)}` })),
  );
}

/** A project is named after its folder in `projects/`, which outlasts its logs: ~/work/shop is `work-shop`. */
function projectName(folder: string, home: string): string {
  return folder.replace(new RegExp(`^(?:${home.replace(/[^a-zA-Z0-9]/g, '-')}(?=-|$))?-*`), '') || 'home';
}

/** The reviewer of ~/work/shop is `work-shop.reviewer`, and the user's own is `home.reviewer`. */
function nameOf({ agent, project, isLocal }: SubagentMemory, home: string): string {
  return `${wordsOf(abbreviateHome(project ?? home, home)) || 'home'}.${wordsOf(agent)}${isLocal ? '.local' : ''}`;
}

function wordsOf(text: string): string {
  return (text.normalize().match(/[\p{L}\p{N}]+/gu) ?? []).join('-');
}
