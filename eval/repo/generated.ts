import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import { CASES, readCases } from '../data.ts';
import { memoryOf } from '../notes.ts';
import { write } from '../pipeline.ts';
import type { Split } from '../scenario.ts';
import { flaw, git, type RepoCase } from './case.ts';

const byPath = <T>(value: z.ZodType<T>) => z.record(z.string(), value).default({});

const commit = z.strictObject({
  /** The commit's message. */
  say: z.string(),
  /** The branch to commit on. A new one starts from the previous commit. */
  branch: z.string().default('main'),
  /** A branch to merge, which is then deleted. */
  merge: z.string().optional(),
  move: byPath(z.string()),
  remove: z.array(z.string()).default([]),
  write: byPath(z.string()),
  replace: byPath(z.tuple([z.string(), z.string()])),
  submodule: z.string().optional(),
  /** Commits the memory, at this path. */
  memory: z.string().optional(),
});

const cases = z.strictObject({
  /** One commit a week. The last one's branch stays checked out. */
  commits: z.array(commit),
  untracked: byPath(z.string()),
  /** Each note is written as `description | body`. */
  sound: z.record(z.string(), z.string()),
  unclear: byPath(z.string()),
  stale: z.record(z.string(), flaw.extend({ note: z.string() })),
});

/** One repository for each YAML file of the split. */
export function generated(split: Split): RepoCase[] {
  const folder = join(split, 'repo');
  return readdirSync(join(CASES, folder))
    .filter((file) => file.endsWith('.yaml'))
    .sort()
    .map((file) => toCase(basename(file, '.yaml'), readCases(join(folder, file), cases)));
}

function toCase(name: string, { commits, untracked, sound, unclear, stale }: z.infer<typeof cases>): RepoCase {
  const notes = [
    ...Object.entries(sound).map(([key, note]) => ({ key, note, label: 'true' as const, faults: [] })),
    ...Object.entries(unclear).map(([key, note]) => ({ key, note, label: 'unclear' as const, faults: [] })),
    ...Object.entries(stale).map(([key, { note, ...flaw }]) => ({
      key,
      note,
      label: 'false' as const,
      faults: [flaw],
    })),
  ];
  const files = memoryOf(
    notes.map(({ key, note }) => {
      const [description = '', body = ''] = note.split(' | ');
      return { path: `${key}.md`, description, body };
    }),
  );
  const build = (root: string, outside: string): string => {
    git(write(root, {}), ['init', '--initial-branch=main']);
    let memory: string | undefined;
    for (const [week, step] of commits.entries()) {
      if (week > 0) git(root, ['switch', ...(git(root, ['branch', '-l', step.branch]) ? [] : ['-c']), step.branch]);
      if (step.memory) memory = write(join(root, step.memory), files);
      makeCommit(root, step, new Date(Date.UTC(2026, 0, 5 + 7 * week)).toISOString().slice(0, 10));
    }
    write(root, untracked);
    return memory ?? write(outside, files);
  };
  const labels = Object.fromEntries(notes.map(({ key, label, faults }) => [`${key}.md`, { label, faults }]));
  return { name, labels, build };
}

function makeCommit(root: string, step: z.infer<typeof commit>, date: string): void {
  if (step.merge) git(root, ['merge', '--no-ff', '--no-commit', step.merge]);
  for (const [from, to] of Object.entries(step.move)) {
    mkdirSync(dirname(join(root, to)), { recursive: true });
    renameSync(join(root, from), join(root, to));
  }
  for (const path of step.remove) rmSync(join(root, path), { recursive: true });
  write(root, step.write);
  for (const [path, [old, now]] of Object.entries(step.replace)) {
    const text = readFileSync(join(root, path), 'utf8');
    if (!text.includes(old)) throw new Error(`${path} does not contain "${old}".`);
    write(root, { [path]: text.replaceAll(old, now) });
  }
  if (step.submodule) {
    write(join(root, step.submodule), {});
    git(root, ['update-index', '--add', '--cacheinfo', `160000,${'5a'.repeat(20)},${step.submodule}`]);
  }
  git(root, ['add', '--all']);
  git(root, ['commit', '--allow-empty', '--message', step.say], date);
  if (step.merge) git(root, ['branch', '--delete', step.merge]);
  git(root, ['clean', '-d', '--force']);
}
