import { join } from 'node:path';
import { contentSize } from '../evidence/transcripts/bytes.ts';
import { contentFingerprint, matchLogs } from '../evidence/transcripts/cursor.ts';
import { listTranscripts } from '../evidence/transcripts/listing.ts';
import { contentEnd } from '../evidence/transcripts/prints.ts';
import type { LogFile } from '../evidence/transcripts/transcript.ts';
import { readPlainFile } from '../store/disk.ts';
import { findLayout } from '../store/find-layout.ts';
import { folderIdsOf, type Home, SAMPLE_SIZE } from '../store/home.ts';
import { ifReadable } from '../store/neighbours.ts';
import { listFolder } from '../store/read-folder.ts';
import { shortDigest } from '../text/digest.ts';
import type { Namespace } from './namespace.ts';

const LARGEST_SAMPLED_NOTE = 1_000_000;

/** A memory as it is now, to compare with the homes that states have recorded. */
export interface Sighting {
  home: Home & { memory: string };
  logs: LogFile[];
}

export function sight({ memory, transcripts, layout }: Omit<Namespace, 'name'>): Sighting {
  const logs = listTranscripts(transcripts, memory).files;
  const notes = (ifReadable(() => listFolder(memory, findLayout(memory, layout))) ?? [])
    .filter(({ size }) => size <= LARGEST_SAMPLED_NOTE)
    .sort((a, b) => (a.path < b.path ? -1 : 1))
    .slice(0, SAMPLE_SIZE)
    .map(({ path, mtimeMs }) => ({
      name: shortDigest(path),
      hash: shortDigest(ifReadable(() => readPlainFile(join(memory, path))) ?? ''),
      mtime: Math.round(mtimeMs),
    }));
  // The newest logs are the last to expire.
  const newest = logs.toSorted((a, b) => (b.mtimeMs ?? 0) - (a.mtimeMs ?? 0)).slice(0, SAMPLE_SIZE);
  const sampled = newest.flatMap((file) => ifReadable(() => sampleOf(file)) ?? []);
  return { logs, home: { memory, folderIds: folderIdsOf(memory), sources: transcripts, notes, logs: sampled } };
}

function sampleOf(file: LogFile): Home['logs'][number] | undefined {
  const offset = contentEnd(file.path, contentSize(file) ?? 0);
  return offset > 0 ? { path: file.path, offset, fingerprint: contentFingerprint(file.path, offset) } : undefined;
}

/** Whether at least half of the recorded notes are there, under their name or with their text. */
export function hasNotesOf(recorded: Home, { notes }: Home): boolean {
  const kept = recorded.notes.filter(({ name, hash }) => notes.some((now) => now.name === name || now.hash === hash));
  return kept.length * 2 >= recorded.notes.length;
}

export function hasSameNotes(recorded: Home, { notes }: Home): boolean {
  const texts = (each: Home['notes']): string => each.map(({ name, hash }) => name + hash).join();
  return notes.length > 0 && texts(notes) === texts(recorded.notes);
}

/** Counts the recorded logs that are among these files, under any name. */
export function countLogsOf({ logs }: Home, files: LogFile[]): number {
  return ifReadable(() => matchLogs(files, Object.fromEntries(logs.map((log) => [log.path, log]))).size) ?? 0;
}
