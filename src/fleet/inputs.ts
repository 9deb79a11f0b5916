import type { ConfiguredNamespace } from '../config/config.ts';
import type { LogFile } from '../evidence/transcripts/transcript.ts';
import { transcriptsOf } from '../namespace/transcripts.ts';
import { listFolder } from '../store/read-folder.ts';
import type { Store } from '../store/store.ts';
import { shortDigest } from '../text/digest.ts';

/** What a namespace's files look like from outside. It opens none of them. */
export function inputsOf(
  namespace: ConfiguredNamespace,
  store: Store,
  transcripts: LogFile[] = transcriptsOf(namespace, store).files,
): { fingerprint: string; changedMs: number } {
  const notes = listFolder(namespace.memory, namespace.layout);
  const lines = [
    namespace.settings.apply,
    ...(namespace.layout ? [JSON.stringify(namespace.layout)] : []),
    ...notes.map(({ path, size, mtimeMs, ctimeMs }) => `${path} ${size} ${mtimeMs} ${ctimeMs}`),
    ...transcripts.map(({ path, size, mtimeMs }) => `${path} ${size} ${mtimeMs}`),
  ];
  return {
    fingerprint: shortDigest(lines.join('\n')),
    changedMs: transcripts.reduce((latest, file) => Math.max(latest, file.mtimeMs ?? 0), 0),
  };
}
