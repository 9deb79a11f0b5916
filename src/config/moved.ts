import { existsSync } from 'node:fs';
import { type ProjectFolder, projectAt, projectRoot, transcriptsOfRoot } from '../namespace/claude-code.ts';
import { movedMemory } from '../namespace/claude-settings.ts';
import { realIfExists } from '../namespace/paths.ts';
import { repoAround } from '../namespace/repo.ts';
import { claudeCodeRules } from '../namespace/rule-sources.ts';
import { ifReadable } from '../store/neighbours.ts';
import { groupBy } from '../text/lists.ts';
import type { Candidate } from './candidates.ts';
import type { Config } from './config.ts';
import { repoBy } from './repo.ts';

/**
 * The memories that `autoMemoryDirectory` has moved, for the projects around `cwds`. One that several projects share
 * has the sessions of them all, and the rules and repository of none.
 */
export function movedMemories(
  { config, home }: Config['places'],
  cwds: string[],
  folders: () => ProjectFolder[],
): Omit<Candidate, 'settings' | 'name'>[] {
  const uses = cwds.flatMap((cwd) => {
    const root = projectRoot(cwd);
    // Broken settings must not hide the other projects. Each command and hook in their own project names the fault.
    const memory = ifReadable(() => movedMemory({ cwd, root, config, home }))?.memory;
    return memory !== undefined && existsSync(memory) ? { root, memory: realIfExists(memory) } : [];
  });
  return Array.from(
    groupBy(uses, ({ memory }) => memory),
    ([memory, own]) => {
      const roots = [...new Set(own.map(({ root }) => root))];
      const only = roots.length === 1 ? roots[0] : undefined;
      return {
        memory,
        transcripts: () => roots.flatMap((root) => transcriptsOfRoot(root, folders())),
        rules: () => claudeCodeRules(config, projectAt(only, folders())),
        repo: (setting) => repoBy(setting, () => (only === undefined ? undefined : repoAround(only, home))),
      };
    },
  );
}
