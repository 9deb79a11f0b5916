import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { readRange } from '../evidence/transcripts/bytes.ts';
import { objectFrom } from '../evidence/transcripts/formats/content.ts';
import { asString } from '../evidence/transcripts/formats/format.ts';
import { ifReadable } from '../store/neighbours.ts';
import { LOG, type ProjectFolder, projectRoot } from './claude-code.ts';
import { foldersDownTo, inMainCheckout } from './git.ts';
import type { Namespace } from './namespace.ts';
import { entriesOf, isWithin, realIfExists } from './paths.ts';
import { repoAround } from './repo.ts';
import { claudeCodeRules } from './rule-sources.ts';

/** The memory folder that Claude Code keeps for one subagent. */
export interface SubagentMemory {
  memory: string;
  agent: string;
  /** The folder that holds its `.claude`. The user's own subagents, which serve every project, have none. */
  project: string | undefined;
  isLocal: boolean;
}

const [SHARED, LOCAL] = ['agent-memory', 'agent-memory-local'];
const BYTES_TO_SEARCH = 2 ** 20;
const NAMED_AGENT = /"attributionAgent": ?"([^"]+)"/;
const USED_MEMORY = /"file_path": ?"[^"]{0,500}?agent-memory(?:-local)?[/\\]+([^"/\\]+)/g;

export function subagentMemoryAt(memory: string, config: string): SubagentMemory | undefined {
  const [agent, kind, holder] = [basename(memory), basename(dirname(memory)), dirname(dirname(memory))];
  if (kind === SHARED && realIfExists(holder) === config) return { memory, agent, project: undefined, isLocal: false };
  if ((kind !== SHARED && kind !== LOCAL) || basename(holder) !== '.claude') return undefined;
  return { memory, agent, project: realIfExists(dirname(holder)), isLocal: kind === LOCAL };
}

/** The memories in a `.claude` folder. A project may be a clone, so a symlink must not lead a dream out of it. */
export function subagentMemoriesIn(holder: string, config: string): SubagentMemory[] {
  return [SHARED, LOCAL]
    .flatMap((kind) =>
      entriesOf(join(holder, kind))
        .filter((entry) => entry.isDirectory() && !entry.name.startsWith('.'))
        .flatMap(({ name }) => subagentMemoryAt(join(holder, kind, name), config) ?? []),
    )
    .filter(({ memory, project }) => project === undefined || isWithin(realIfExists(memory), join(project, '.claude')));
}

/** A subagent has only its own logs. The user's subagents work in many projects, so they get no project's rules or code. */
export function sourcesOfSubagent(
  { agent, project }: SubagentMemory,
  folders: ProjectFolder[],
  { config, home }: { config: string; home: string },
): Pick<Namespace, 'transcripts' | 'rules' | 'repo'> {
  const owner = project && inMainCheckout(project);
  const hasMemory = (folder: string): boolean =>
    [SHARED, LOCAL]
      .map((kind) => join(folder, '.claude', kind, agent))
      .some((memory) => existsSync(memory) && subagentMemoryAt(memory, config)?.project !== undefined);
  // A project's subagent takes the place of the user's subagent of the same name.
  const ownerFor = (cwd: string): string | undefined => foldersDownTo(cwd).filter(hasMemory).map(inMainCheckout).at(-1);
  // A project that is gone may have had a subagent of its own, so its logs are not given to the user's.
  const usesIt = ({ cwd, root }: { cwd: string; root: string }): boolean =>
    (ownerFor(cwd) ?? ownerFor(root)) === owner && (owner !== undefined || existsSync(cwd));
  const transcripts = folders
    .flatMap(({ sessions }) => sessions.filter(usesIt))
    .flatMap(({ log }) => logsBelow(join(log.replace(LOG, ''), 'subagents')))
    .filter((log) => agentOf(log)?.replaceAll(':', '-').normalize() === agent.normalize());
  if (project === undefined) return { transcripts, rules: claudeCodeRules(config, undefined), repo: undefined };
  const rules = claudeCodeRules(config, { root: projectRoot(project), cwds: [project] });
  return { transcripts, rules, repo: repoAround(project, home) };
}

function logsBelow(folder: string): string[] {
  return entriesOf(folder).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return logsBelow(path);
    return entry.isFile() && entry.name.startsWith('agent-') && LOG.test(entry.name) ? [path] : [];
  });
}

/** Older releases name the subagent nowhere. Such a log is that of the one subagent whose memory it uses. */
function agentOf(log: string): string | undefined {
  const head = (path: string): string => ifReadable(() => readRange(path, 0, BYTES_TO_SEARCH).toString()) ?? '';
  const described = asString(objectFrom(head(log.replace(LOG, '.meta.json')).trim())?.agentType);
  if (described) return described;
  const text = head(log);
  const [only, other] = new Set(Array.from(text.matchAll(USED_MEMORY), ([, name]) => name));
  return NAMED_AGENT.exec(text)?.[1] ?? (other === undefined ? only : undefined);
}
