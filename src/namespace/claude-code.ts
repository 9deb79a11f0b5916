import { existsSync } from 'node:fs';
import { basename, dirname, join, parse } from 'node:path';
import { spelledAsOnDisk } from '../evidence/transcripts/spelling.ts';
import { workingDirectoryOf } from '../evidence/transcripts/working-directory.ts';
import { LONGEST_NAME, namesOf, projectRoot } from './claude-paths.ts';
import { entriesOf, realIfExists } from './paths.ts';

export { configFolder, fixedFolderName, projectRoot } from './claude-paths.ts';

/** A folder of `projects/`. Claude Code keeps logs by working directory, but memory by repository. */
export interface ProjectFolder {
  path: string;
  sessions: Session[];
}

export interface Project {
  root: string;
  /** The folders in which the user works: the root, its subfolders and its worktrees. */
  cwds: string[];
}

interface Session {
  log: string;
  cwd: string;
  /** The project whose memory the session used. */
  root: string;
}

export const LOG = /\.jsonl(?:\.gz|\.zst)?$/;

/** Lists the folders of `projects/`. Their names are ambiguous, so each session's project is read from its log. */
export function projectFolders(projects: string): ProjectFolder[] {
  const [roots, spellings] = [new Map<string, string>(), new Map<string, string>()];
  const sessionOf = (log: string): Session[] => {
    const logged = workingDirectoryOf(log);
    if (logged === undefined) return [];
    const cwd = spellings.get(logged) ?? spelledAsOnDisk(logged);
    spellings.set(logged, cwd);
    const root = roots.get(cwd) ?? projectRoot(cwd);
    roots.set(cwd, root);
    return [{ log, cwd, root }];
  };
  return entriesOf(projects).map(({ name }) => {
    const path = join(projects, name);
    return { path, sessions: logsOf(path).flatMap(sessionOf) };
  });
}

/** One working directory for each folder of `projects/`. It opens far fewer logs than `projectFolders`. */
export function workingFolders(projects: string): string[] {
  return entriesOf(projects).flatMap(({ name }) => {
    for (const log of logsOf(join(projects, name))) {
      const cwd = workingDirectoryOf(log);
      if (cwd !== undefined) return cwd;
    }
    return checkoutNamedBy(join(projects, name)) ?? [];
  });
}

function logsOf(folder: string): string[] {
  return entriesOf(folder).flatMap((entry) => (entry.isFile() && LOG.test(entry.name) ? join(folder, entry.name) : []));
}

/** The folder that holds a project's `memory/`, whether or not it exists. */
export function folderOf(root: string, projects: string, folders: ProjectFolder[]): string {
  const [usual = '', ...others] = namesOf(root).map((name) => folderNamed(name, root, projects, folders));
  if (others.length === 0) return usual;
  // Dashes hide accents, so a name in another form may be that of another project, as its logs then show.
  const isAnothers = (path: string): boolean => {
    const sessions = folders.find((folder) => folder.path === path)?.sessions ?? [];
    return sessions.length > 0 && sessions.every((session) => session.root !== root);
  };
  return [usual, ...others].find((path) => existsSync(join(path, 'memory')) && !isAnothers(path)) ?? usual;
}

function folderNamed(name: string, root: string, projects: string, folders: ProjectFolder[]): string {
  if (name.length <= LONGEST_NAME) return join(projects, name);
  const stem = join(projects, `${name.slice(0, LONGEST_NAME)}-`);
  const own = folders.find(
    ({ path, sessions }) => path.startsWith(stem) && sessions.some(({ cwd }) => realIfExists(cwd) === root),
  );
  return own?.path ?? `${stem}*`;
}

/** Returns the project whose memory is in this folder, if a remaining log identifies it. */
export function rootOfFolder(own: string, folders: ProjectFolder[]): string | undefined {
  const roots = new Set(folders.flatMap(({ sessions }) => sessions.map(({ root }) => root)));
  return [...roots].find((root) => folderOf(root, dirname(own), folders) === own);
}

/** A project with the folders in which its sessions began. */
export function projectAt(root: string | undefined, folders: ProjectFolder[], ...cwds: string[]): Project | undefined {
  if (root === undefined) return undefined;
  const logged = folders.flatMap(({ sessions }) => sessions.flatMap((each) => (each.root === root ? each.cwd : [])));
  return { root, cwds: [...new Set([...logged, ...cwds])] };
}

/** Returns the checkout that a folder is named after, if just one fits. The name outlasts the logs that `rootOfFolder` needs. */
export function checkoutNamedBy(own: string): string | undefined {
  const name = basename(own);
  const search = (folder: string): string[] => {
    if (namesOf(folder).includes(name)) return existsSync(join(folder, '.git')) ? [folder] : [];
    const folders = entriesOf(folder).flatMap((entry) => (entry.isDirectory() ? join(folder, entry.name) : []));
    return folders.filter((path) => namesOf(path).some((start) => `${name}-`.startsWith(`${start}-`))).flatMap(search);
  };
  const [only, other] = search(parse(own).root);
  return other === undefined ? only : undefined;
}

/** The logs of a project, its worktrees and its subfolders. */
export function transcriptsOfRoot(root: string, folders: ProjectFolder[]): string[] {
  return folders.flatMap((folder) => logsIn(folder, (session) => session.root === root));
}

/** The logs of every session that used the `memory/` of this project folder. */
export function transcriptsOfFolder(own: string, folders: ProjectFolder[]): string[] {
  const leadsHere = (path: string): boolean => folderOf(path, dirname(own), folders) === own;
  const usesIt = ({ root }: Session): boolean => leadsHere(root);
  // The folder's own logs stay unless they provably used another memory: their project may have moved or gone.
  const mayUseIt = (session: Session): boolean =>
    usesIt(session) || !existsSync(session.cwd) || !leadsHere(session.cwd);
  return folders.flatMap((folder) => {
    if (folder.path !== own) return logsIn(folder, usesIt);
    return folder.sessions.length === 0 ? [own] : logsIn(folder, mayUseIt);
  });
}

/** Returns the whole folder unless projects share it, as `app-old` and `app/old` do. */
function logsIn({ path, sessions }: ProjectFolder, isWanted: (session: Session) => boolean): string[] {
  const wanted = sessions.filter(isWanted);
  if (wanted.length > 0 && wanted.length === sessions.length) return [path];
  return wanted.flatMap(({ log }) => [log, join(path, basename(log).replace(LOG, ''))]).filter(existsSync);
}
