import { Folder } from '../memory/folder.ts';
import { Note } from '../memory/note.ts';
import { redact } from '../model/redact.ts';
import type { Namespace } from '../namespace/namespace.ts';
import type { Problem } from '../problem.ts';
import { readFolder } from '../store/read-folder.ts';
import { shortDigest } from '../text/digest.ts';
import { chunks } from '../text/lists.ts';
import { listTranscripts } from '../transcripts/pin.ts';
import type { PinnedFile } from '../transcripts/transcript.ts';

/** A dream's inputs. With the stored state and the model's replies, they decide all that it does. */
export interface Pin {
  time: string;
  /** Read the transcripts again from their start. */
  full: boolean;
  /** `text` is redacted; `hash` is of the real text. */
  notes: { path: string; hash: string; text: string }[];
  unread: string[];
  transcripts: PinnedFile[];
  /** With the transcripts. Those of the notes are found again when the folder is written. */
  problems: Problem[];
}

const NOTES_PER_SCAN = 200;

export async function takePin(namespace: Namespace, full: boolean): Promise<Pin> {
  const time = new Date().toISOString();
  const { folder } = readFolder(namespace.memory);
  const { files: transcripts, problems } = listTranscripts(namespace.transcripts, namespace.memory);
  const notes: Pin['notes'] = [];
  for (const files of chunks(folder.files, NOTES_PER_SCAN)) {
    const texts = await redact(files.map((file) => file.text));
    notes.push(...files.map(({ path, text }, i) => ({ path, hash: shortDigest(text), text: texts[i] ?? '' })));
  }
  return { time, full, notes, unread: [...folder.unread], transcripts, problems };
}

/** The memory as the model may see it. */
export function pinnedFolder({ notes, unread }: Pin): Folder {
  return new Folder(
    notes.map(({ path, text }) => new Note(path, text)),
    unread,
  );
}
