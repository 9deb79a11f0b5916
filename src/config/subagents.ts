import { basename, dirname, join } from 'node:path';
import { type ProjectFolder, projectFolders, workingFolders } from '../namespace/claude-code.ts';
import { foldersDownTo, inMainCheckout } from '../namespace/git.ts';
import { abbreviateHome, isWithin, realIfExists } from '../namespace/paths.ts';
import {
  type SubagentMemory,
  sourcesOfSubagent,
  subagentMemoriesIn,
  subagentMemoryAt,
} from '../namespace/subagents.ts';
import { digest } from '../text/digest.ts';
import { groupBy } from '../text/lists.ts';
import { type Candidate, claudeCodeCandidates, projectName } from './candidates.ts';
import type { Config } from './config.ts';
import { repoBy } from './repo.ts';

type Found = Omit<Candidate, 'settings'>;

/** What `claudeCode` adds: each project's memory, and each subagent's that is not among the `listed` folders. */
export function claudeCodeMemories(places: Config['places'], listed: { memory: string }[] = []): Found[] {
  const projects = claudeCodeCandidates(places);
  const taken = [...listed, ...projects];
  const isFree = ({ memory }: Found): boolean =>
    !taken.some((other) => isWithin(memory, other.memory) || isWithin(other.memory, memory));
  return [...projects, ...subagentCandidates(places).filter(isFree)];
}

/** The name that `claudeCode` gives to a memory at this path, which need not exist. Undefined for any other path. */
export function claudeCodeNameOf(memory: string, { config, home }: Config['places']): string | undefined {
  const project = basename(dirname(memory));
  if (memory === join(realIfExists(join(config, 'projects')), project, 'memory')) return projectName(project, home);
  const subagent = subagentMemoryAt(memory, config);
  return subagent && nameOf(subagent, home);
}

/** A worktree holds a copy of its project's subagent memories, so only the main checkout is searched. */
function subagentCandidates(places: Config['places']): Found[] {
  const projects = join(places.config, 'projects');
  const owners = workingFolders(projects).flatMap(foldersDownTo).map(inMainCheckout);
  const holders = new Set([places.config, ...owners.map((owner) => join(owner, '.claude'))]);
  const all = [...holders].flatMap((holder) => subagentMemoriesIn(holder, places.config));
  const memories = new Map(all.map((each) => [realIfExists(each.memory), each]));
  let folders: ProjectFolder[] | undefined;
  return [...groupBy([...memories], ([, each]) => nameOf(each, places.home))].flatMap(([name, twins]) =>
    twins.map(([memory, subagent]): Found => {
      let found: ReturnType<typeof sourcesOfSubagent> | undefined;
      const sources = (): NonNullable<typeof found> => {
        folders ??= projectFolders(projects);
        found ??= sourcesOfSubagent(subagent, folders, places);
        return found;
      };
      return {
        name: twins.length === 1 ? name : `${name}-${digest(memory).slice(0, 4)}`,
        memory,
        transcripts: () => sources().transcripts,
        rules: () => sources().rules,
        repo: (setting) => repoBy(setting, () => sources().repo),
      };
    }),
  );
}

/** The reviewer of ~/work/shop is `work-shop.reviewer`, and the user's own is `home.reviewer`. */
function nameOf({ agent, project, isLocal }: SubagentMemory, home: string): string {
  const words = (text: string): string => (text.normalize().match(/[\p{L}\p{N}]+/gu) ?? []).join('-');
  return `${words(abbreviateHome(project ?? home, home)) || 'home'}.${words(agent)}${isLocal ? '.local' : ''}`;
}
