import { subjectsOf } from '../../src/memory/subjects.ts';
import { verifyCorrection } from '../../src/verify/correction.ts';
import { filesOf, folderOf } from './folder.ts';

/** This date is a Tuesday. */
export const NOON = '2026-11-10T12:00:00.000Z';

const turn = (speaker, kind) => (text, fields) => ({
  id: text,
  speaker,
  kind,
  text,
  file: 'a.jsonl',
  line: 1,
  session: 'a',
  time: NOON,
  ...fields,
});
export const human = turn('human', 'speech');
export const agent = turn('agent', 'speech');
export const tool = turn('tool', 'result');

/**
 * Verifies edits to `note.md`, each given as `[old, new, part]`. By default, every turn is quoted in full as evidence.
 * Returns the correction, along with the files after it is applied.
 */
export function correct(note, turns, edits, { writtenAt, id = 'note.md', ...proposal } = {}) {
  const folder = folderOf(typeof note === 'string' ? { 'note.md': note } : note);
  const shown = [turns].flat().map((each) => (typeof each === 'string' ? human(each) : each));
  const correction = verifyCorrection(
    subjectsOf(folder).find((subject) => subject.id === id),
    shown,
    {
      wasTrue: true,
      about: 'world',
      basis: 'stated',
      evidence: shown.map(({ text }, i) => ({ quote: text, turn: i + 1 })),
      edits: edits.map(([old, text, part = 'body']) => ({ old, new: text, part })),
      ...proposal,
    },
    () => writtenAt,
  );
  folder.apply(correction.edits);
  return { ...correction, files: filesOf(folder), text: folder.get('note.md')?.text };
}
