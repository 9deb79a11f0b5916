import { z } from 'zod';
import { freePath } from '../../memory/conventions.ts';
import { episodeStatements, type Statement, titleIn } from '../../memory/episode.ts';
import type { Folder } from '../../memory/folder.ts';
import { type Entry, entriesByNote } from '../../memory/index/entries.ts';
import { inboundLinks, linkedPath } from '../../memory/link-graph.ts';
import { Note } from '../../memory/note.ts';
import type { Answer, Model } from '../../model/model.ts';
import { copiedText, element, escaped } from '../../model/prompt-text.ts';
import type { Episode, Topic } from '../../state/wiki.ts';
import { shortDigest } from '../../text/digest.ts';
import { REDACTED } from '../../text/redaction-mark.ts';
import { clip, oneLine } from '../../text/wording.ts';
import { isSupportedName } from '../../verify/name.ts';
import { extraFields, unreadFields } from '../merge/absorb.ts';

const topicsReply = z.object({
  episodes: z.boolean(),
  topics: z.array(z.object({ description: copiedText, title: copiedText })),
});
const foldReply = z.object({
  episodes: z.array(z.object({ note: copiedText, passing: z.array(z.int()), topic: z.int() })),
});

export interface Foldable {
  note: Note;
  entries: Entry[];
  statements: Statement[];
}

const TINY_CHARS = 1200;
const MAX_TOPICS = 10;
const LISTED_NOTES = 100;
const RELATIVE_ADDRESS = /\]\((?![a-z][a-z\d+.-]*:|\/)/gi;
const NO_NOTE = new Note('', '');

export function mayFold(note: Note): boolean {
  return note.body.length <= TINY_CHARS && !note.pinned && !note.personal && !note.text.includes(REDACTED);
}

/** The notes that can move into another note without losing their meaning or a link to them. */
export function foldable(folder: Folder, notes: Note[]): Foldable[] {
  if (folder.indexUnread) return [];
  const entriesOf = entriesByNote(folder);
  const paths = notes.map(({ path }) => path);
  const inbound = inboundLinks(folder, paths);
  return notes.flatMap((note) => {
    if (!canMove(folder, note) || inbound.get(note.path)?.some(({ from }) => from.pinned)) return [];
    const entries = (entriesOf.get(note.path) ?? []).filter((entry) => entry.plain);
    const statements = episodeStatements(note, entries, extraFields(NO_NOTE, note), unreadFields(NO_NOTE, note));
    return listed(statements).length === 0 || statements.some(({ text }) => text.includes(REDACTED))
      ? []
      : { note, entries, statements };
  });
}

/** An unclosed fence would swallow the next note, link definitions could clash, and only links to notes get rewritten. */
function canMove(folder: Folder, note: Note): boolean {
  const { body, path, header } = note;
  const isOpen =
    header.unclosed ||
    ['```', '~~~'].some((fence) => body.split(fence).length % 2 === 0) ||
    body.lastIndexOf('<!--') > body.lastIndexOf('-->');
  const rewritten = note.links.filter((link) => link.form === 'inline' && linkedPath(folder, { from: note, link }));
  const losesLinks = path.includes('/') && (body.match(RELATIVE_ADDRESS)?.length ?? 0) > rewritten.length;
  return !isOpen && !losesLinks && !/^ {0,3}\[[^\]]+\]:/m.test(body);
}

/** Asks for the topics to fold into, and lists `existing` ones first. The list is empty if the notes are not episodes. */
export async function askTopics(
  folder: Folder,
  notes: Note[],
  existing: Topic[],
  model: Model,
): Promise<Answer<Topic[]>> {
  const stride = Math.ceil(notes.length / LISTED_NOTES);
  const lines = notes
    .filter((_, i) => i % stride === 0)
    .map((note) => escaped(`${note.path}: ${clip(oneLine(`${note.description ?? ''} ${note.body}`), 200)}`));
  const input = [...(existing.length > 0 ? [renderTopics(existing)] : []), element('notes', lines)].join('\n');
  const answer = await model.ask({ prompt: 'topics', input, reply: topicsReply, maxTokens: 6000 });
  if (answer.kind !== 'answered') return answer;

  const topics = [...existing];
  for (const named of answer.value.topics) {
    const [title, description] = [oneLine(named.title), oneLine(named.description)];
    const path = freePath(folder, title.replaceAll('/', ' '));
    const isNew = !topics.some((topic) => topic.path === path || topic.title.toLowerCase() === title.toLowerCase());
    if (isNew && topics.length < MAX_TOPICS && isSupportedName(title, notes))
      topics.push({ path, title, description: isSupportedName(description, notes, 200) ? description : title });
  }
  return { kind: 'answered', value: answer.value.episodes ? topics : [] };
}

/** Asks which notes are episodes, of which topic, and which of their statements are passing state. */
export async function askEpisodes(notes: Foldable[], topics: Topic[], model: Model): Promise<Answer<Episode[]>> {
  const rendered = notes.map(({ note, statements }) => {
    const lines = listed(statements).map(({ text }, i) => `[${i + 1}] ${escaped(oneLine(text))}`);
    return element('note', lines, { id: note.path, title: titleIn(note) });
  });
  const input = [renderTopics(topics), ...rendered].join('\n');
  const answer = await model.ask({ prompt: 'fold', input, reply: foldReply, maxTokens: 10_000 });
  if (answer.kind !== 'answered') return answer;
  const episodes = notes.flatMap(({ note, statements }) => {
    const verdict = answer.value.episodes.find((each) => each.note === note.path);
    const topic = verdict && topics[verdict.topic - 1];
    if (!verdict || !topic) return [];
    const passing = verdict.passing.flatMap((n) => listed(statements)[n - 1]?.key ?? []);
    return { path: note.path, hash: shortDigest(note.text), topic: topic.path, passing };
  });
  return { kind: 'answered', value: episodes };
}

function listed(statements: Statement[]): Statement[] {
  return statements.filter(({ isUnlisted }) => !isUnlisted);
}

function renderTopics(topics: Topic[]): string {
  const lines = topics.map(({ title, description }, i) => escaped(`[${i + 1}] ${title}: ${description}`));
  return element('topics', lines);
}
