import { shortDigest } from '../../text/digest.ts';
import type { Cursors } from './cursor.ts';
import { Reader } from './reader.ts';
import { searchForRewinds } from './rewinds.ts';
import { START } from './transcript.ts';
import type { Turn } from './turn.ts';
import type { UnreadTranscripts } from './windows.ts';

/**
 * The ids of the turns that an earlier dream has read, and that a rewind in the unread part of their log takes back.
 * A turn still stands if it was said again in the same words, or was read from another log, of which this is a fork.
 */
export function takenBack(unread: UnreadTranscripts, screened: Cursors): Set<string> {
  const ids = new Set<string>();
  for (const transcript of unread.transcripts) {
    const { [transcript.path]: cursor } = unread.cursors;
    const linesRead = Math.max(cursor?.lines ?? 0, screened[transcript.path]?.lines ?? 0);
    if (linesRead === 0 || (cursor?.offset ?? 0) >= transcript.size) continue;
    const { abandoned } = searchForRewinds(transcript);
    const isNews = (line: number): boolean =>
      line <= linesRead + 1 && (abandoned.get(line) ?? 0) > (cursor?.lines ?? 0);
    if (![...abandoned.keys()].some(isNews)) continue;

    const { [transcript.path]: _, ...others } = screened;
    const left = new Map<string, string[]>();
    const reader = new Reader(unread.memoryFolder, others);
    const records = unread.scans?.records(transcript, START, 'every result');
    for (const reading of reader.read(transcript, { ...START, open: {}, seen: '' }, undefined, records)) {
      if (reading.kind !== 'turn') continue;
      const { turn } = reading;
      if (isNews(turn.line)) left.set(wordsOf(turn), [...(left.get(wordsOf(turn)) ?? []), turn.id]);
      else if (left.size > 0 && !abandoned.has(turn.line)) left.delete(wordsOf(turn));
    }
    for (const id of [...left.values()].flat()) ids.add(id);
  }
  return ids;
}

function wordsOf({ speaker, text }: Turn): string {
  return shortDigest(`${speaker}:${text}`);
}
