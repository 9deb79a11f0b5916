import type { FileChange } from '../../memory/folder.ts';
import { type FailedWrite, hasText, type StoreApi } from './api.ts';
import type { Mirror } from './mirror.ts';

const MAX_MEMORY_BYTES = 102_400;

export interface Failure extends FailedWrite {
  /** Some of the writes are in the store, and cannot safely be taken back. */
  isPartial: boolean;
}

/**
 * Writes to the store what a commit wrote to the mirror. After a failed write it reverts the earlier ones, unless it is
 * resuming an interrupted push: the agent may have built on those writes since.
 */
export async function push(
  api: StoreApi,
  mirror: Mirror,
  changes: FileChange[],
  isResumed: boolean,
): Promise<Failure | undefined> {
  const files = inSafeOrder(changes);
  const large = files.find(({ after = '' }) => Buffer.byteLength(after) > MAX_MEMORY_BYTES);
  if (large) return { path: large.path, refusal: "it would pass the store's limit of 100 kB", isPartial: false };

  const contents = await api.contents();
  const isWritten = ({ path, after }: FileChange): boolean => hasText(contents, path, after);
  const isUntouched = ({ path, before }: FileChange): boolean => hasText(contents, path, before);
  // Up to the last write that reached the store, a file with unexpected text was written and then edited by the agent.
  const reached = isResumed ? files.findLastIndex(isWritten) : -1;
  const left = files.filter((file, i) => !isWritten(file) && (i > reached || isUntouched(file)));
  const overtaken = left.find((file) => !isUntouched(file));
  if (overtaken) return { path: overtaken.path, isPartial: reached >= 0 };

  const deletions = left.filter(({ after }) => after === undefined);
  for (const [i, file] of left.entries()) {
    const failed =
      (file === deletions[0] && (await concurrentChange(api, mirror, deletions))) || (await api.write(file, contents));
    if (!failed) continue;
    const isPartial = isResumed ? reached >= 0 || i > 0 : !(await takeBack(api, left.slice(0, i)));
    return { ...failed, isPartial };
  }
  return undefined;
}

/** Text reaches its new place before it leaves the old one, so a crash can leave a duplicate but never a loss. */
function inSafeOrder(files: FileChange[]): FileChange[] {
  const stage = ({ before, after }: FileChange): number => Number(after === undefined) - Number(before === undefined);
  const growth = ({ before = '', after = '' }: FileChange): number => after.length - before.length;
  return files
    .filter((file) => file.before !== file.after)
    .sort((a, b) => stage(a) - stage(b) || growth(b) - growth(a));
}

/**
 * Finds a file that someone else has changed. A deletion depends on files that no precondition guards (the note that
 * keeps its text, and those that must not link to it), so it goes ahead only if there is no such file.
 */
async function concurrentChange(
  api: StoreApi,
  mirror: Mirror,
  deletions: FileChange[],
): Promise<FailedWrite | undefined> {
  const doomed = new Set(deletions.map(({ path }) => path));
  const path = mirror.differences(await api.contents()).find((each) => !doomed.has(each));
  return path === undefined ? undefined : { path };
}

/** Reverts in reverse order, so that an interruption leaves the store in a state that the push also passed through. */
async function takeBack(api: StoreApi, written: FileChange[]): Promise<boolean> {
  const contents = await api.contents();
  if (!written.every(({ path, after }) => hasText(contents, path, after))) return false;
  for (const { path, before, after } of written.toReversed()) {
    if (await api.write({ path, before: after, after: before }, contents)) return false;
  }
  return true;
}
