import { groupBy } from '../text/lists.ts';
import { type Splice, splice } from '../text/spans.ts';
import { oneLine } from '../text/wording.ts';
import { type Statement, titleIn } from './episode.ts';
import { appendLines } from './index/append.ts';
import { asTitle } from './index/entries.ts';
import { Note, stem, withoutExtension } from './note.ts';
import { bodyWithout } from './statements.ts';

/** An episode that is being folded into a topic. Its `passing` statements are dropped. */
export interface Contribution {
  note: Note;
  kept: Statement[];
  passing: Statement[];
}

/** Text from one or more episodes, as it will appear in the topic. */
export interface Section {
  text: string;
  notes: Note[];
}

const SOURCES = 'From: ';

/**
 * A section for each episode, and one for each statement that several make, or that `topic` has a section for.
 * `relinked` gives a note's text with the addresses that it needs in the topic.
 */
export function sectionsOf(
  topic: Note | undefined,
  contributions: Contribution[],
  relinked: (note: Note, text: string) => string,
): Section[] {
  const alone = contributions.flatMap(({ kept }) => [
    ...new Set(kept.filter((statement) => statement.standsAlone).map(({ key }) => key)),
  ]);
  const occurrences = groupBy(alone, String);
  const isShared = ({ key, text, standsAlone }: Statement): boolean =>
    standsAlone && ((occurrences.get(key)?.length ?? 0) > 1 || sourcesEnd(topic, text) !== undefined);

  const passages = contributions.flatMap(({ note, kept, passing }) => {
    const shared = kept.filter(isShared);
    const body = bodyWithout(
      note,
      [...passing, ...shared].flatMap(({ span }) => span ?? []),
    );
    const own = [...kept.filter(({ span }) => !span).map(({ text }) => text), nested(note, body)];
    return [own.join('\n\n'), ...shared.map(({ text }) => text)]
      .map((text) => ({ note, text: relinked(note, text.replaceAll('\r\n', '\n')).replace(/^\n+/, '').trimEnd() }))
      .filter(({ text }) => text !== '');
  });
  return [...groupBy(passages, ({ text }) => oneLine(text)).values()].map((same) => ({
    text: same[0]?.text ?? '',
    notes: [...new Set(same.map(({ note }) => note))],
  }));
}

export function sectionsText(sections: Section[]): string {
  return sections
    .map(({ text, notes }) => {
      const [only] = notes.length === 1 ? notes : [];
      const heading = only ? oneLine(titleIn(only) ?? stem(only.path)) : 'In several notes';
      return `## ${heading}\n\n${text}\n\n${SOURCES}${only ? pathOf(only) : notes.map(label).join('; ')}\n`;
    })
    .join('\n');
}

/** If the topic already has a section with the same text, only that section's list of sources grows. */
export function additionsTo(topic: Note, sections: Section[]): Splice[] {
  const newSources = sections.flatMap(({ text, notes }) => {
    const end = sourcesEnd(topic, text);
    return end === undefined ? [] : { start: end, end, text: notes.map((note) => `; ${label(note)}`).join('') };
  });
  const fresh = sections.filter(({ text }) => sourcesEnd(topic, text) === undefined);
  return fresh.length > 0 ? [...newSources, appendLines(topic, sectionsText(fresh))] : newSources;
}

/** Finds the section with exactly this text, and returns the offset at which its list of sources ends. */
function sourcesEnd(topic: Note | undefined, text: string): number | undefined {
  const sections = topic?.text.matchAll(new RegExp(`^## .*\\s+((?:(?!^## )[^])*?)^${SOURCES}.*`, 'gm')) ?? [];
  const match = [...sections].find(([, body = '']) => oneLine(body) === oneLine(text));
  return match && match.index + match[0].length;
}

/** Removes the note's title, which becomes the section heading, and demotes its other headings below that. */
function nested(note: Note, body: string): string {
  const splices = new Note(note.path, body).outline.headings.map(({ start, end, depth, text }, i) => {
    const source = body.slice(start, end);
    if (i === 0 && source.replace(/^# +/, '').trim() === titleIn(note)) return { start, end, text: '' };
    const words = source.startsWith('#') ? source.replace(/^#+\s*/, '') : text;
    return { start, end, text: `${'#'.repeat(Math.min(6, Math.max(3, depth + 1)))} ${words}` };
  });
  return splice(body, splices).replace(/^(?:\r?\n)+/, '');
}

function pathOf(note: Note): string {
  return oneLine(withoutExtension(note.path)).replace(/[[\]`<]/g, '\\$&');
}

function label(note: Note): string {
  const title = titleIn(note);
  return title && title !== stem(note.path) ? `${pathOf(note)} (${asTitle(title)})` : pathOf(note);
}
