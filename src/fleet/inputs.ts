import type { ConfiguredNamespace } from '../config/config.ts';
import { listFolder } from '../store/read-folder.ts';
import { shortDigest } from '../text/digest.ts';
import { listTranscripts } from '../transcripts/pin.ts';
import type { PinnedFile } from '../transcripts/transcript.ts';

/** What a namespace's files look like from outside. It opens none of them. */
export function inputsOf(
  namespace: ConfiguredNamespace,
  transcripts: PinnedFile[] = listTranscripts(namespace.transcripts, namespace.memory).files,
): { fingerprint: string; changedMs: number } {
  const notes = listFolder(namespace.memory);
  const lines = [
    namespace.settings.apply,
    ...notes.map(({ path, size, mtimeMs, ctimeMs }) => `${path} ${size} ${mtimeMs} ${ctimeMs}`),
    ...transcripts.map(({ path, size, mtimeMs }) => `${path} ${size} ${mtimeMs}`),
  ];
  return {
    fingerprint: shortDigest(lines.join('\n')),
    changedMs: transcripts.reduce((latest, file) => Math.max(latest, file.mtimeMs ?? 0), 0),
  };
}
