import type { LogFile } from '../evidence/transcripts/transcript.ts';
import type { OpenNamespace } from '../namespace/open.ts';
import { shortDigest } from '../text/digest.ts';

/** Fingerprints a namespace's files from their metadata, without opening any of them. */
export function fingerprintOf(
  opened: OpenNamespace,
  transcripts: LogFile[] = opened.listTranscripts().files,
): { fingerprint: string; changedMs: number } {
  const { namespace, settings } = opened;
  const notes = opened.listWatchedNotes();
  const lines = [
    settings.apply,
    ...(namespace.layout ? [JSON.stringify(namespace.layout)] : []),
    ...notes.map(({ path, size, mtimeMs, ctimeMs }) => `${path} ${size} ${mtimeMs} ${ctimeMs}`),
    ...transcripts.map(({ path, size, mtimeMs }) => `${path} ${size} ${mtimeMs}`),
  ];
  return {
    fingerprint: shortDigest(lines.join('\n')),
    changedMs: transcripts.reduce((latest, file) => Math.max(latest, file.mtimeMs ?? 0), 0),
  };
}
