import { existsSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import { MemdreamError } from '../errors.ts';
import {
  checkoutNamedBy,
  configFolder,
  fixedFolderName,
  folderOf,
  projectAt,
  projectFolders,
  projectRoot,
  rootOfFolder,
  transcriptsOfFolder,
  transcriptsOfRoot,
} from './claude-code.ts';
import { movedMemory } from './claude-settings.ts';
import { codexFolder, rolloutsOfRoot } from './codex.ts';
import { isNamedMemory, memoryFolder, transcriptsBeside } from './folder.ts';
import type { Namespace } from './namespace.ts';
import { abbreviateHome, expandHome, homeOf, realIfExists } from './paths.ts';
import { givenRepo, type RepoPlace, repoAround, repoTracking } from './repo.ts';
import { claudeCodeRules, givenRules } from './rule-sources.ts';
import { sourcesOfSubagent, subagentMemoryAt } from './subagents.ts';

interface Places {
  cwd: string;
  home: string;
  config: string;
  codex: string;
}

/** The namespace of a memory folder, or with no target that of the Claude Code project around `cwd`. */
export function findNamespace(
  target: string | undefined,
  options: { transcripts?: string[]; rules?: string[]; repo?: string | false; cwd: string; env: NodeJS.ProcessEnv },
): Namespace {
  const cwd = realIfExists(options.cwd);
  const { env } = options;
  const places = { cwd, home: homeOf(env), config: configFolder(env, cwd), codex: codexFolder(env, cwd) };
  // An unset shell variable gives an empty target, which must not mean the current folder.
  if (target === '') throw new MemdreamError('The folder name is empty. Name a memory folder, or leave it out.');
  const found = target === undefined ? ofCurrentProject(places, env) : ofFolder(absolute(target, places), places);
  const given = options.transcripts?.map((path) => givenTranscripts(path, places)) ?? [];
  const rules = options.rules?.map((path) => givenRules(absolute(path, places))) ?? found.rules;
  const repo = options.repo === undefined ? found.repo : options.repo ? givenRepo(options.repo, places) : undefined;
  const sources = given.length > 0 ? { transcripts: given } : { unnamed: found.transcripts };
  return { ...found, ...sources, rules, repo };
}

/** The repository of the Claude Code project whose folder is `own`. `root` is the project, if a log identifies it. */
export function repoOfProject(own: string, root: string | undefined, home: string): RepoPlace | undefined {
  const folder = root ?? checkoutNamedBy(own);
  return folder !== undefined && existsSync(folder) ? repoAround(folder, home) : undefined;
}

function ofCurrentProject(places: Places, env: NodeJS.ProcessEnv): Namespace {
  const root = projectRoot(places.cwd);
  const name = abbreviateHome(root, places.home);
  const projects = join(places.config, 'projects');
  const folders = projectFolders(projects);
  const fixed = fixedFolderName(env);
  const own = fixed ? join(projects, fixed) : folderOf(root, projects, folders);
  const moved = movedMemory({ ...places, root });
  const memory = moved?.memory ?? join(own, 'memory');
  if (!existsSync(memory)) {
    throw new MemdreamError(
      [
        `Found no Claude Code memory for ${name}.`,
        `Looked in ${memory}${moved ? ` (autoMemoryDirectory in ${moved.file})` : ''}.`,
        'Run memdream in a project that has one, or name a folder: memdream run FOLDER. To see a sample: memdream demo',
      ].join('\n'),
    );
  }
  const logs = moved ? transcriptsOfRoot(root, folders) : transcriptsOfFolder(own, folders);
  const transcripts = [...logs, ...rolloutsOfRoot(root, places.codex)];
  const [rules, repo] = [
    claudeCodeRules(places.config, projectAt(root, folders, places.cwd)),
    repoAround(places.cwd, places.home),
  ];
  return { name, memory: memoryFolder(memory, places), transcripts, rules, repo };
}

function ofFolder(path: string, places: Places): Namespace {
  const memory = memoryFolder(path, places);
  const name = abbreviateHome(path, places.home);
  const subagent = subagentMemoryAt(path, places.config) ?? subagentMemoryAt(memory, places.config);
  if (subagent)
    return { name, memory, ...sourcesOfSubagent(subagent, projectFolders(join(places.config, 'projects')), places) };
  // When `memory` is a symlink, the transcripts are beside the link.
  const named = [path, memory].find(isNamedMemory);
  const sources = named ? sourcesNear(named, places) : { transcripts: [] };
  return { name, memory, repo: repoTracking(memory, places.home), ...sources };
}

/** A copy of someone else's `.claude` has their logs, but this machine's rules and Codex sessions are not theirs. */
function sourcesNear(
  memory: string,
  { config, codex, home }: Places,
): Pick<Namespace, 'transcripts' | 'rules' | 'repo'> {
  const parent = dirname(memory);
  const projects = dirname(parent);
  const isOwn = realIfExists(projects) === realIfExists(join(config, 'projects'));
  if (!isOwn && !projects.endsWith(join(sep, '.claude', 'projects'))) return { transcripts: transcriptsBeside(memory) };
  const folders = projectFolders(projects);
  const logs = transcriptsOfFolder(parent, folders);
  if (!isOwn) return { transcripts: logs };
  const root = rootOfFolder(parent, folders);
  const transcripts = [...logs, ...(root ? rolloutsOfRoot(root, codex) : [])];
  return {
    transcripts,
    rules: claudeCodeRules(config, projectAt(root, folders)),
    repo: repoOfProject(parent, root, home),
  };
}

function givenTranscripts(typed: string, places: Places): string {
  const path = absolute(typed, places);
  if (typed !== '' && existsSync(path)) return path;
  throw new MemdreamError(`There are no transcripts at "${typed}". Give --transcripts a log file or a folder of logs.`);
}

function absolute(typed: string, { cwd, home }: Places): string {
  return resolve(cwd, expandHome(typed, home));
}
