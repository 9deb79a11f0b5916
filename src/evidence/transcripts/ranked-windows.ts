import { pack, unpack } from './packing.ts';
import type { Relevance } from './selection.ts';
import type { Turn } from './turn.ts';
import { type UnreadTranscripts, type Window, windowsOf } from './windows.ts';

const MOST_PACKED_BYTES = 64 * 2 ** 20;

type PackedWindow = Omit<Window, 'turns'> & { turns: Buffer };

const latest = new WeakMap<UnreadTranscripts, { ranking: string; windows: PackedWindow[] }>();

/**
 * Like `windowsOf`, but a dream that ranks tool results as its estimate did is given the estimate's windows, and reads
 * nothing. `ranking` identifies `relevance`. It is not called if nothing is unread.
 */
export async function* rankedWindowsOf(
  unread: UnreadTranscripts,
  relevance: Relevance,
  ranking: () => string,
): AsyncGenerator<Window> {
  const earlier = latest.get(unread);
  latest.delete(unread);
  if (earlier && earlier.ranking === ranking()) {
    for (const window of earlier.windows) yield { ...window, turns: unpack<Turn[]>(window.turns) };
    return;
  }
  const windows: PackedWindow[] = [];
  let room = MOST_PACKED_BYTES;
  for await (const window of windowsOf(unread, relevance)) {
    if (room > 0) {
      const turns = pack(window.turns);
      windows.push({ ...window, turns });
      room -= turns.length;
    }
    yield window;
  }
  if (room > 0 && windows.length > 0) latest.set(unread, { ranking: ranking(), windows });
}
