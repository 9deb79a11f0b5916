import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { RepoReading } from '../evidence/repo/facts.ts';
import type { Exclusions } from '../evidence/transcripts/exclusions.ts';
import type { LogFile } from '../evidence/transcripts/transcript.ts';
import { Folder } from '../memory/folder.ts';
import { type Layout, unlessDefault } from '../memory/layout.ts';
import { Note } from '../memory/note.ts';
import type { Rules } from '../memory/rules.ts';
import { redact, redactData } from '../model/redact.ts';
import type { Namespace } from '../namespace/namespace.ts';
import type { OpenNamespace } from '../namespace/open.ts';
import { isWithin, realIfExists } from '../namespace/paths.ts';
import { readRules } from '../namespace/read-rules.ts';
import type { Problem } from '../problem.ts';
import { findLayout } from '../store/find-layout.ts';
import { RecordFile } from '../store/record-file.ts';
import type { Store } from '../store/store.ts';
import { shortDigest } from '../text/digest.ts';
import { chunks } from '../text/lists.ts';

/** A dream's inputs. With the stored state and the model's replies, they decide all that it does. */
export interface Snapshot {
  time: string;
  /** Read the transcripts again from their start. */
  full: boolean;
  /** `text` is redacted, but `hash` is the digest of the real text. */
  notes: { path: string; hash: string; text: string }[];
  unread: string[];
  /** The unread paths that are notes or folders of notes. */
  unreadable?: string[] | undefined;
  /** Undefined for the default layout. */
  layout?: Layout | undefined;
  /** The rule files, with secrets redacted. */
  rules: Rules;
  repo?: RepoReading | undefined;
  transcripts: LogFile[];
  exclusions?: Exclusions | undefined;
  /** Problems with the transcripts only. Problems with notes are found again at commit time. */
  problems: Problem[];
}

const NOTES_PER_SCAN = 200;

export async function takeSnapshot(opened: OpenNamespace, full: boolean, usesCache = true): Promise<Snapshot> {
  const { namespace } = opened;
  const time = new Date().toISOString();
  const { folder, problems: noteProblems } = opened.readFolder();
  const layout = unlessDefault(folder.layout);
  const { files: transcripts, problems } = opened.listTranscripts();
  const exclusions = opened.exclusions(transcripts);
  const notes: Snapshot['notes'] = [];
  for (const files of chunks(folder.files, NOTES_PER_SCAN)) {
    const texts = await redact(files.map((file) => file.text));
    notes.push(...files.map(({ path, text }, i) => ({ path, hash: shortDigest(text), text: texts[i] ?? '' })));
  }
  const rules = await redactData(readRules(namespace, folder));
  const reading = await opened.consultRepo(folder, usesCache);
  const repo = reading && (await redactData(reading));
  const unreadable = noteProblems.map(({ file }) => file).filter((path) => folder.unread.has(path));
  return {
    time,
    full,
    layout,
    notes,
    rules,
    repo,
    unread: [...folder.unread],
    unreadable,
    transcripts,
    exclusions,
    problems,
  };
}

/** The memory as the model may see it. */
export function folderIn({ notes, unread, layout }: Snapshot): Folder {
  const files = notes.map(({ path, text }) => new Note(path, text));
  return new Folder(files, unread, layout);
}

const snapshotSchema = z.object({ notes: z.array(z.object({ text: z.string() })) });
const waitingSchema = z.object({ lastRun: z.int(), pin: snapshotSchema });

/** Keeps the snapshot of a dream that waits for a batch. Newer input must wait, or the requests would change. */
export class StoredSnapshot {
  readonly #file: RecordFile<{ lastRun: number; pin: Snapshot }>;
  readonly #lastRun: number;

  constructor(store: Store, lastRun: number) {
    this.#file = new RecordFile(join(store.dir, 'pin.json'), waitingSchema);
    this.#lastRun = lastRun;
  }

  get wasFull(): boolean {
    return this.#file.read()?.pin.full ?? false;
  }

  /** Returns the snapshot unless it is outdated: a later run changed the state, or the layout is now another. */
  resumable({ memory, layout, repo }: Namespace, full = false): Snapshot | undefined {
    const stored = this.#file.read();
    // No more code may be sent from a repository that is no longer named.
    const facts = stored?.pin.repo?.facts;
    if (facts?.isNamed && !(repo?.isNamed && isWithin(realIfExists(repo.path), facts.root))) return undefined;
    if (layout && !isDeepStrictEqual(stored?.pin.layout, unlessDefault(findLayout(memory, layout)))) return undefined;
    return stored?.lastRun === this.#lastRun && (stored.pin.full || !full) ? stored.pin : undefined;
  }

  keep(snapshot: Snapshot): void {
    this.#file.write({ lastRun: this.#lastRun, pin: snapshot });
  }

  clear(): void {
    this.#file.clear();
  }
}
