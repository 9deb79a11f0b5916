import { cpSync, existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import { MemdreamError } from '../../src/errors.ts';
import { readCases } from '../data.ts';
import { write } from '../pipeline.ts';
import { flaw, git, type RepoCase } from './case.ts';

const project = z.object({
  github: z.string(),
  commit: z.string(),
  memory: z.string(),
  memoryAt: z.string().optional(),
});
const label = z.strictObject({ label: z.enum(['true', 'false', 'unclear']), faults: z.array(flaw).default([]) });

/** The public projects, each from its clone in `folder`. The clones are only read. */
export function projects(folder: string, only?: string[]): RepoCase[] {
  const listed = readCases('projects.yaml', z.record(z.string(), project));
  return (only ?? Object.keys(listed)).map((name) => {
    const given = listed[name];
    if (!given)
      throw new MemdreamError(`There is no project "${name}". Choose from ${Object.keys(listed).join(', ')}.`);
    const { github, commit, memory, memoryAt } = given;
    const clone = resolve(folder, name);
    if (!existsSync(join(clone, '.git/objects')) || !git(clone, ['rev-parse', 'HEAD']).startsWith(commit))
      throw new MemdreamError(`Clone ${github} into ${clone}, and reset its default branch to ${commit}.`);
    const build = (root: string, outside: string): string => {
      copyClone(clone, root);
      if (!memoryAt) return join(root, memory);
      const tree = `${memoryAt}:${memory}`;
      const paths = git(root, ['ls-tree', '-r', '-z', '--name-only', tree]).split('\0').filter(Boolean);
      return write(outside, Object.fromEntries(paths.map((path) => [path, git(root, ['show', `${tree}/${path}`])])));
    };
    return { name, labels: readCases(`projects/${name}.yaml`, z.record(z.string(), label)), build };
  });
}

/** The copy borrows the clone's objects, and has the same branches and the same files missing. */
function copyClone(clone: string, root: string): void {
  const objects = join(clone, '.git/objects');
  cpSync(clone, root, { recursive: true, verbatimSymlinks: true, filter: (path) => path !== objects });
  write(root, { '.git/objects/info/alternates': `${objects}\n` });
}
