import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { OpenNamespace } from '../namespace/open.ts';
import { isInQuestion, type NoteStatus } from '../staleness/status.ts';
import {
  BULLETIN_FILE,
  type Bulletin,
  basisOf,
  bulletinFile,
  currentBulletin,
  type DreamNews,
} from '../store/bulletin.ts';
import { asItStands } from '../store/find-run.ts';
import { ifReadable } from '../store/neighbours.ts';
import type { Store } from '../store/store.ts';
import { shortDigest } from '../text/digest.ts';
import { clip, oneLine } from '../text/wording.ts';
import { everyStatus, staleness } from './staleness.ts';
import { waitingIn } from './waiting.ts';

const RECENT_RUNS = 20;
const LONGEST_REASON = 300;

/** Computes the bulletin as the report would, but reads no transcript: without a model they add no warning. */
export async function bulletinOf(opened: OpenNamespace, { readsRepo = true } = {}): Promise<Bulletin> {
  const { namespace, store, settings, fleet } = opened;
  const [basis, readAt, isPaused] = [basisOf(store.place), Date.now(), opened.isPaused()];
  if (isPaused) return { basis, readAt, isPaused, warnings: [], dreams: [], waiting: [] };

  // The digests are taken first, so that a note which is edited meanwhile counts as edited since.
  const hashes = new Map(opened.readFolder().folder.files.map(({ path, text }) => [path, shortDigest(text)]));
  const sources = { transcripts: [], unnamed: undefined, repo: readsRepo ? namespace.repo : undefined };
  const report = await staleness(new OpenNamespace({ ...namespace, ...sources }, store, settings, fleet, false));
  const { ledger, suspects } = store.state();
  // A suspicion waits for a model even if the note has been corrected by hand, and without a model it waits for ever.
  const isOvertaken = ({ path, reason }: NoteStatus): boolean =>
    ledger[path]?.hash !== hashes.get(path) && suspects.some(({ why }) => reason.endsWith(why));
  const warnings = everyStatus(report)
    .filter((note) => isInQuestion(note) && !isOvertaken(note))
    .map(({ path, status, reason }) => ({
      path,
      hash: hashes.get(path) ?? '',
      status,
      reason: clip(oneLine(reason), LONGEST_REASON),
    }));
  const warned = new Set(warnings.map(({ path }) => path));
  const waiting = waitingIn(report).flatMap(({ id, kind, note }) =>
    kind === 'change' || warned.has(note) ? { id, kind, note } : [],
  );
  return { basis, readAt, isPaused, warnings, dreams: recentDreams(store), waiting };
}

function recentDreams(store: Store): DreamNews[] {
  return store
    .runIds()
    .slice(0, RECENT_RUNS)
    .flatMap((id) => {
      const run = store.run(id);
      if (run?.kind !== 'dream') return [];
      const changes = asItStands(store, run).changes.filter(({ undoneBy }) => undoneBy === undefined);
      const files = [...new Set(changes.flatMap(({ diffs }) => diffs.map(({ path }) => path)))];
      return files.length > 0 ? { id, time: run.time, changes: changes.length, files } : [];
    });
}

/** Stores a new bulletin. An erased memory gets none, because a state directory would end its erasure. */
export async function refreshBulletin(opened: OpenNamespace): Promise<void> {
  const { store } = opened;
  if (store.isErased()) return;
  const bulletin = await bulletinOf(opened);
  // A bulletin from before a `forget` or an `erase` would put the removed text back on the disk.
  const isCurrent = (): boolean => bulletin.basis === basisOf(store.place);
  if (!isCurrent()) return;
  await store.apart().withWriteLock(async () => {
    if (isCurrent()) bulletinFile(store.place).write(bulletin);
  });
}

/** Renews the bulletin after a run, if a hook uses one. If that fails, the next hook meets the fault and reports it. */
export async function keepBulletin(opened: OpenNamespace): Promise<void> {
  const { dir, place } = opened.store;
  if (!existsSync(join(dir, BULLETIN_FILE)) || ifReadable(() => currentBulletin(place))) return;
  await refreshBulletin(opened).catch(() => {});
}
