import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { MemdreamError } from '../errors.ts';
import type { Project } from './claude-code.ts';
import { MANAGED_FOLDER } from './claude-settings.ts';
import { checkoutOf, foldersDownTo, inMainCheckout } from './git.ts';
import { entriesOf, realIfExists } from './paths.ts';

/** A rule file, a folder named `rules`, or a folder with rule files of the usual names. It need not exist. */
export interface RuleSource {
  path: string;
  /** A real path that no import or symlink may lead out of. Only the machine owner's own rules have no boundary. */
  within?: string;
}

const NAMES = ['CLAUDE.md', 'AGENTS.md', 'CLAUDE.local.md'];

/** Lists rules in Claude Code's load order. A project may be an untrusted clone, so each folder is a boundary. */
export function claudeCodeRules(config: string, project: Project | undefined, managed = MANAGED_FOLDER): RuleSource[] {
  const above = project ? downTo(project.root).map((path) => ({ path, within: path })) : [];
  const below = project ? subfolderRules(project) : [];
  return [{ path: managed }, { path: config }, { path: join(config, 'rules') }, ...above, ...below];
}

/** A worktree repeats the main checkout's rule files, so its subfolder counts only where that has none. */
function subfolderRules({ cwds }: Project): RuleSource[] {
  const subfolders = cwds.flatMap((cwd) => foldersDownTo(cwd).slice(1));
  const hasRules = (folder: string): boolean => rulesOfFolder(folder).length > 0;
  const folders = new Set(subfolders.flatMap((folder) => [inMainCheckout(folder), folder].find(hasRules) ?? []));
  // The files are listed, because `ruleFilesAt` takes all the Markdown in a subfolder that happens to be named `rules`.
  return [...folders]
    .sort()
    .flatMap((folder) => rulesOfFolder(folder).map((path) => ({ path, within: checkoutOf(folder) ?? folder })));
}

/** Rules that a flag or the config names get a boundary too, because they may be part of a clone. */
export function givenRules(path: string): RuleSource {
  if (ruleFilesAt(path).length === 0) {
    throw new MemdreamError(
      `There are no rules at ${path}. Name a rule file, a folder with a CLAUDE.md or AGENTS.md, or a folder named rules.`,
    );
  }
  return { path, within: realIfExists(isFolder(path) ? path : dirname(path)) };
}

export function ruleFilesAt(path: string): string[] {
  if (!isFolder(path)) return existsSync(path) ? [path] : [];
  return basename(path) === 'rules' ? markdownBelow(path) : rulesOfFolder(path);
}

function rulesOfFolder(path: string): string[] {
  const hidden = join(path, '.claude');
  return [...usuallyNamed(path), ...usuallyNamed(hidden), ...markdownBelow(join(hidden, 'rules'))];
}

/** Returns the standard spelling of a rule file's name, if the name matches one in any letter case. */
export function usualName(path: string): string | undefined {
  return NAMES.find((name) => name.toLowerCase() === basename(path).toLowerCase());
}

function usuallyNamed(folder: string): string[] {
  const files = entriesOf(folder).filter((entry) => usualName(entry.name) && !entry.isDirectory());
  return files.map(({ name }) => join(folder, name));
}

/** A symlink to a folder is followed once: a shared set of rules is often linked in, and a loop must end. */
function markdownBelow(folder: string, followsLinks = true): string[] {
  return entriesOf(folder).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return markdownBelow(path, followsLinks);
    if (/\.md$/i.test(entry.name)) return [path];
    return followsLinks && entry.isSymbolicLink() ? markdownBelow(path, false) : [];
  });
}

function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

function downTo(folder: string): string[] {
  return dirname(folder) === folder ? [] : [...downTo(dirname(folder)), folder];
}
