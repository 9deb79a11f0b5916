import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join, posix } from 'node:path';
import { MemdreamError } from '../errors.ts';
import { isDatabase, OPENCLAW_DATABASE, sessionsIn } from '../evidence/transcripts/session-database.ts';
import { isIndexPath, isInMemory, type Layout, PRESETS } from '../memory/layout.ts';
import { isNamedMemory } from '../namespace/folder.ts';
import type { OpenNamespace } from '../namespace/open.ts';
import { entriesOf, isWithin, realIfExists } from '../namespace/paths.ts';
import { filesUnder, statOf } from '../store/disk.ts';
import { parentsOf } from '../store/paths.ts';
import type { Store } from '../store/store.ts';

const PROJECT_FILE = /^(?:\.git|\.hg|node_modules|package\.json|pyproject\.toml|Cargo\.toml|go\.mod|memdream\.ya?ml)$/;
/** Matches files that an agent writes, and those that a file manager or an interrupted commit leaves behind. */
const LIKE_A_NOTE = /\.(?:md|txt|xml|json|ya?ml|csv)$|(?:^|\/)\.?[^./]+$|(?:^|\/)\.(?:memdream-|obsidian\/)/i;

/** Returns the layout for `forget` and `erase`. In doubt the folder counts as a workspace, so less is removed. */
export function removalLayout(opened: OpenNamespace): Layout {
  const layout = opened.layout();
  if (!opened.namespace.layout && opened.wasWorkspace()) return asWorkspace(layout);
  const topNames = entriesOf(opened.store.memory).map(({ name }) => name);
  return narrowed(layout, topNames);
}

function asWorkspace(layout: Layout): Layout {
  return { ...layout, notesIn: layout.notesIn ?? PRESETS.openclaw.notesIn };
}

/** A dream needs two signs that a folder is a workspace. A removal cannot be undone, so one sign is enough. */
export function narrowed(layout: Layout, topNames: string[]): Layout {
  return topNames.includes('SOUL.md') ? asWorkspace(layout) : layout;
}

/** Lists the files to erase. The folder is checked more strictly than for a dream, because there is no undo. */
export function filesOfMemory(store: Store, layout: Layout): string[] {
  const { memory } = store;
  const refuse = (why: string): never => {
    throw new MemdreamError(`Nothing was erased: ${memory} ${why}`);
  };
  const next = 'Name the memory folder itself, or move that out of it.';
  if (realIfExists(memory) !== memory) refuse('is reached through a symbolic link. Give its real path.');
  if (isWithin(realIfExists(homedir()), memory)) refuse('is a home folder, or holds one. Name the memory folder.');
  const { notesIn = '' } = layout;
  const sign = entriesOf(join(memory, notesIn)).find(({ name }) => PROJECT_FILE.test(name));
  if (sign) refuse(`holds ${posix.join(notesIn, sign.name)}, as a project's root does. ${next}`);

  const files = withoutSessions(memory, notesIn ? filesInWorkspace(memory, layout) : filesUnder(memory));
  const nested = files.find((path) => path.includes('/') && isIndexPath(posix.basename(path), layout));
  const inner = nested ?? files.flatMap(parentsOf).find(isNamedMemory);
  const isPlainlyOne = notesIn !== '' || isNamedMemory(memory) || files.some((path) => isIndexPath(path, layout));
  if (inner && !isPlainlyOne) refuse(`holds another memory, ${inner}. ${next}`);
  if (!isPlainlyOne && !existsSync(store.dir) && !store.consent.tombstone())
    refuse(`has no ${layout.index}, and memdream has no state for it. Check the folder and --state.`);
  const foreign = files.filter((path) => !LIKE_A_NOTE.test(path));
  if (foreign.length > files.length / 2 && !store.consent.tombstone()?.unfinished)
    refuse(`mostly holds files that are no notes, such as ${foreign[0]}. ${next}`);
  return files;
}

/** Transcripts are never erased, and a database's last commits are in the files beside it. */
function withoutSessions(memory: string, files: string[]): string[] {
  const mayHoldSessions = (path: string): boolean => {
    try {
      return (
        statOf(path)?.isFile() === true && (basename(path) === OPENCLAW_DATABASE || sessionsIn(path, false).length > 0)
      );
    } catch {
      return true;
    }
  };
  const kept = new Set(files.filter((path) => isDatabase(path) && mayHoldSessions(join(memory, path))));
  return files.filter((path) => !kept.has(path.replace(/-(?:wal|shm|journal)$/, '')));
}

/** Includes temporary files, because an interrupted commit leaves a copy of the index beside the index. */
function filesInWorkspace(memory: string, layout: Layout): string[] {
  return entriesOf(memory).flatMap(({ name }) => {
    if (statOf(join(memory, name))?.isDirectory())
      return name === layout.notesIn ? filesUnder(join(memory, name)).map((path) => `${name}/${path}`) : [];
    return isInMemory(name, layout) || name.startsWith('.memdream-') ? name : [];
  });
}
