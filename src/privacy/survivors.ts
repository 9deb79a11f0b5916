import { join } from 'node:path';
import type { Folder } from '../memory/folder.ts';
import { isInMemory } from '../memory/layout.ts';
import type { Traces } from '../state/traces.ts';
import { filesUnder, ignoring, readPlainFile } from '../store/disk.ts';
import type { Store } from '../store/store.ts';
import type { OutsideCopy } from './elsewhere.ts';

const IN_A_NOTE = 'it names or repeats the note';
const IN_A_LOG = `${IN_A_NOTE}, and is append-only. Edit it by hand, or forget all of it`;
const IN_THE_STATE = 'it still holds words of the note. `memdream export` shows them, and `erase` removes them';

/** Scans the memory and every file of its state for what a `forget` left, whether or not it knows that kind of file. */
export function findSurvivors(store: Store, folder: Folder, traces: Traces): OutsideCopy[] {
  const holdsText = (path: string): boolean => {
    const text = ignoring(['EACCES'], () => readPlainFile(path))?.toString() ?? '';
    return (path.endsWith('.jsonl') ? text.split('\n') : [text]).some((each) => traces.isTextIn(storedValue(each)));
  };
  const notes = folder.files
    .filter(({ text }) => traces.isRepeatedIn(text))
    .map(({ path, role }) => ({
      place: join(store.memory, path),
      what: role === 'append-only' ? IN_A_LOG : IN_A_NOTE,
    }));
  const others = [
    ...[...folder.unread]
      .filter((path) => isInMemory(path, folder.layout))
      .map((path) => ({ place: join(store.memory, path), what: IN_A_NOTE })),
    ...filesUnder(store.dir).map((path) => ({ place: join(store.dir, path), what: IN_THE_STATE })),
  ];
  return [...notes, ...others.filter(({ place }) => holdsText(place))];
}

/** JSON is searched by its values, because its escapes would hide words. Anything else is searched as text. */
export function storedValue(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
