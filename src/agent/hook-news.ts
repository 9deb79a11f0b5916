import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Bulletin, DreamNews } from '../store/bulletin.ts';
import { RecordFile } from '../store/record-file.ts';
import { schemaOf } from '../store/records.ts';
import { count, minute } from '../text/wording.ts';
import { quoted } from './hook-warnings.ts';

/** The newest dream that the person has heard of, and the ids of what waited for them then. */
interface Told {
  run: number;
  waiting: string[];
}

type News = Pick<Bulletin, 'dreams' | 'waiting'>;
/** Words a command of memdream for this memory. */
type Command = (name: string) => string;

const schema = schemaOf<Told>(({ run, waiting }) => typeof run === 'number' && Array.isArray(waiting));
const FILES_NAMED = 3;

/** Returns the lines that the person has not heard yet, and records them as told. `dir` is the state directory. */
export function takeNews({ dreams, waiting }: News, dir: string, command: Command): string[] {
  const file = new RecordFile<Told>(join(dir, 'told.json'), schema);
  const told = file.read();
  const [last, ...earlier] = told ? dreams.filter(({ id }) => id > told.run) : dreams.slice(0, 1);
  const known = new Set(told?.waiting);
  if ((!last && waiting.every(({ id }) => known.has(id))) || !existsSync(dir)) return [];
  file.write({ run: last?.id ?? told?.run ?? 0, waiting: waiting.map(({ id }) => id) });
  return [
    ...(last ? [dreamLine(last, command)] : []),
    ...(earlier.length > 0 ? [`${count(earlier.length, 'earlier dream')} made changes too: ${command('log')}`] : []),
    ...(waiting.length > 0 ? [waitingLine(waiting, command)] : []),
  ];
}

function dreamLine({ id, time, changes, files }: DreamNews, command: Command): string {
  const named = files.slice(0, FILES_NAMED).map((path) => quoted(path));
  const more = files.length > FILES_NAMED ? ` and ${count(files.length - FILES_NAMED, 'more file')}` : '';
  return `memdream's dream of ${minute(time)} made ${count(changes, 'change')}, in ${named.join(', ')}${more}. To see what and why: ${command('log')} ${id}`;
}

function waitingLine(waiting: News['waiting'], command: Command): string {
  const held = waiting.filter(({ kind }) => kind === 'change').length;
  const doubts = waiting.length - held;
  const parts = [held > 0 && count(held, 'held change'), doubts > 0 && count(doubts, 'doubtful note')];
  return `memdream has ${parts.filter(Boolean).join(' and ')} for you to decide: ${command('review')}`;
}
