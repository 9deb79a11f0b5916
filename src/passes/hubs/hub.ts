import { z } from 'zod';
import { claimKeys } from '../../memory/claims.ts';
import { type Edit, replacements } from '../../memory/edits.ts';
import type { Folder } from '../../memory/folder.ts';
import {
  emptyHub,
  MEMBERS_HEADING,
  memberLine,
  partsOf,
  THEMES_HEADING,
  type Theme,
  themeLines,
} from '../../memory/hub.ts';
import { appendLines, insertLines } from '../../memory/index/append.ts';
import { Note } from '../../memory/note.ts';
import type { Answer, Model } from '../../model/model.ts';
import { copiedText, element, escaped } from '../../model/prompt-text.ts';
import type { Fixable } from '../../state/finding.ts';
import type { HubRecord } from '../../state/wiki.ts';
import { shortDigest } from '../../text/digest.ts';
import { fitting } from '../../text/lists.ts';
import {
  difference,
  lineEnd,
  lineNumber,
  linesAround,
  type Span,
  type Splice,
  splice,
  withLineEnds,
} from '../../text/spans.ts';
import { count, oneLine } from '../../text/wording.ts';
import { faultIn } from '../../verify/theme.ts';
import { defineKind } from '../kind.ts';
import { renderNote } from '../render-note.ts';

const reply = z.object({
  themes: z.array(
    z.object({ claim: copiedText, quotes: z.array(z.object({ quote: copiedText, note: copiedText })), rank: z.int() }),
  ),
});

const SOURCE_CHARS = 150_000;
const MAX_THEMES = 8;

export const HUB = defineKind('hub', {
  title: 'Hub',
  requeue({ wiki }, { finding }) {
    const hub = wiki?.hubs.find(({ path }) => path === finding.note);
    if (hub) hub.read = undefined;
  },
  onApplied({ wiki }, { finding }) {
    const hub = wiki?.hubs.find(({ path }) => path === finding.note);
    if (hub) hub.joining = [];
  },
});
export const STALE_HUB = defineKind('stale-hub', { title: 'Hub trimmed' });

export function membersOf(folder: Folder, { path, joining }: HubRecord): Note[] {
  const hub = folder.get(path);
  const listed = hub ? partsOf(folder, hub).members.map(({ note }) => note) : [];
  return [...new Set([...listed, ...joining])]
    .sort()
    .flatMap((member) => folder.get(member) ?? [])
    .filter((note) => note.role === 'note');
}

/** A digest of the notes' lines. Link targets are ignored, so a link repair does not make a hub out of date. */
export function digestOf(notes: Note[]): string {
  return shortDigest(notes.map((note) => claimKeys(note.body).join('')).join('\n'));
}

export async function askThemes(
  folder: Folder,
  { path, title }: HubRecord,
  sources: Note[],
  model: Model,
): Promise<Answer<Theme[]>> {
  const hub = folder.get(path);
  const claims = hub ? partsOf(folder, hub).themes.map(({ claim }) => escaped(claim)) : [];
  const shares = bodyChars(sources) > SOURCE_CHARS ? sources.length : 1;
  const notes = sources.map((note) => renderNote(note, SOURCE_CHARS / shares));
  const input = [element('hub', claims, { title }), ...notes].join('\n');
  const answer = await model.ask({ prompt: 'hub', input, reply, maxTokens: 12_000 });
  if (answer.kind !== 'answered') return answer;
  const ranked = answer.value.themes.toSorted((a, b) => a.rank - b.rank);
  const themes = ranked.slice(0, MAX_THEMES).map(({ claim, quotes }) => ({
    claim: oneLine(claim),
    quotes: quotes
      .filter(({ note }) => sources.some((source) => source.path === note))
      .map(({ note, quote }) => ({ note, quote: oneLine(quote) })),
  }));
  return { kind: 'answered', value: themes };
}

/** Creates or rewrites a hub, with the themes that pass verification and keep it shorter than its notes. */
export function hubFinding(folder: Folder, record: HubRecord, proposed: Theme[]): Fixable | undefined {
  const { path } = record;
  const existing = folder.get(path);
  if (existing && (existing.role !== 'hub' || existing.pinned)) return undefined;
  const hub = existing ?? new Note(path, withLineEnds(emptyHub(record.title), lineEnd(folder.index?.text ?? '')));
  const parts = partsOf(folder, hub);
  const members = membersOf(folder, record);
  const listing = members
    .filter((member) => !parts.members.some(({ note }) => note === member.path))
    .map((member) => memberLine(folder, path, member.path))
    .join('');

  const bare = splice(hub.text, parts.themes.flatMap(({ lines }) => lines).map(removal));
  const room = bodyChars(members) - bare.length - listing.length;
  const verified = proposed.filter((theme) => !faultIn(folder, theme)).map((theme) => themeLines(folder, path, theme));
  const themes = fitting(verified, room, (lines) => withLineEnds(lines, '\r\n').length + 2);
  if (!existing && themes.length === 0) return undefined;

  const withThemes = addUnder(new Note(path, bare), THEMES_HEADING, themes.join(''));
  const text = addUnder(new Note(path, withThemes), MEMBERS_HEADING, listing);
  if (text === existing?.text) return undefined;
  const edits: Edit[] = existing
    ? replacements(path, hub.text, [difference(hub.text, text)])
    : [{ op: 'create', path, text }];
  return {
    rule: HUB.rule,
    note: path,
    line: 1,
    message: `${existing ? 'Written again' : 'A new hub'}, with ${count(themes.length, 'theme')} from ${count(members.length, 'note')}.`,
    evidence: [],
    fix: { edits, level: 'stated', keys: [existing ? `hub:${path}:${record.read}` : `hub:${path}`] },
  };
}

/** Removes from each hub the themes that now fail verification, and the members that are gone or listed twice. */
export function followSources(folder: Folder): Fixable[] {
  return folder.hubs.flatMap((hub) => {
    const { themes, members } = partsOf(folder, hub);
    const unsupported = themes.filter((theme) => faultIn(folder, theme));
    const gone = members.filter(({ note }, i) => note === '' || members.findIndex((each) => each.note === note) < i);
    const lines = [...unsupported.flatMap((theme) => theme.lines), ...gone.map(({ line }) => line)];
    const isUnread = themes.some(({ quotes }) => quotes.some(({ note }) => folder.unread.has(note)));
    if (!lines[0] || hub.pinned || isUnread) return [];
    const sources = digestOf(members.flatMap(({ note }) => folder.get(note) ?? []));
    return {
      rule: STALE_HUB.rule,
      note: hub.path,
      line: lineNumber(hub.text, lines[0].start),
      message: `Its notes have changed: ${count(unsupported.length, 'theme')} and ${count(gone.length, 'member')} no longer stand.`,
      evidence: [],
      fix: {
        edits: replacements(hub.path, hub.text, lines.map(removal)),
        level: 'structure' as const,
        keys: [`stale-hub:${hub.path}:${sources}`],
      },
    };
  });
}

function bodyChars(notes: Note[]): number {
  return notes.reduce((sum, note) => sum + note.body.length, 0);
}

function removal(span: Span): Splice {
  return { ...span, text: '' };
}

/** Adds lines at the end of a section, and recreates the section if someone removed it. */
function addUnder(hub: Note, heading: string, lines: string): string {
  if (lines === '') return hub.text;
  const { headings } = hub.outline;
  const own = headings.findIndex(({ text }) => `## ${text}` === heading);
  if (own === -1) return splice(hub.text, [appendLines(hub, `${heading}\n\n${lines}`)]);
  const last = hub.text.slice(0, headings[own + 1]?.start).trimEnd().length;
  const addition = insertLines(hub, linesAround(hub.text, { start: last - 1, end: last }).end, lines);
  const end = headings[own + 1]?.start ?? hub.text.length;
  const gap = end < hub.text.length ? lineEnd(hub.text) : '';
  return splice(hub.text, [{ ...addition, end, text: addition.text + gap }]);
}
