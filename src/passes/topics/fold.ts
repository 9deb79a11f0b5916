import { composeNote, freePath } from '../../memory/conventions.ts';
import { type Edit, replacements } from '../../memory/edits.ts';
import type { Folder } from '../../memory/folder.ts';
import { removeEntries } from '../../memory/index/remove.ts';
import { inboundLinks, linkedPath } from '../../memory/link-graph.ts';
import { type Link, readdress } from '../../memory/links.ts';
import { Note } from '../../memory/note.ts';
import { additionsTo, sectionsOf, sectionsText } from '../../memory/topic.ts';
import type { Fixable } from '../../state/finding.ts';
import type { Episode, Fold, Topic } from '../../state/wiki.ts';
import { shortDigest } from '../../text/digest.ts';
import { groupBy } from '../../text/lists.ts';
import { type Splice, splice, textOf } from '../../text/spans.ts';
import { count, oneLine } from '../../text/wording.ts';
import { entriesFor } from '../index/entries.ts';
import { defineKind } from '../kind.ts';
import { spliceLinks } from '../links/findings.ts';
import { type Foldable, foldable } from './episodes.ts';

/** Maps the path of each episode to the path of its topic. */
type Homes = Map<string, string>;

export const FOLD = defineKind('fold', {
  title: 'Fold',
  isEditable: true,
  whyHeld: 'only Claude has judged which notes are episodes, and what in them is passing state',
  rebuild: (folder, { fold }) => fold && foldFinding(folder, fold),
  onApplied({ ledger }, { files }) {
    const topics = files.filter(({ before }) => before === undefined);
    for (const record of topics.flatMap(({ path }) => ledger[path] ?? [])) record.topic = true;
  },
});

export function foldKey(path: string): string {
  return `fold:${path}`;
}

/** Builds the fold as one change to the current folder. An episode that changed since the model read it is left alone. */
export function foldFinding(original: Folder, fold: Fold): Fixable | undefined {
  const topics = placed(original, fold);
  const unchanged = fold.episodes.filter(
    ({ path, hash, topic }) => topics.has(topic) && shortDigest(original.get(path)?.text ?? '') === hash,
  );
  const verdicts = new Map(unchanged.map((episode) => [episode.path, episode]));
  const notes = unchanged.flatMap(({ path }) => original.get(path) ?? []);
  const going = foldable(original, notes).map((each) =>
    splitStatements(each, verdicts.get(each.note.path) as Episode, topics),
  );
  if (going.length === 0) return undefined;
  const homes: Homes = new Map(going.map(({ note, topic }) => [note.path, topic.path]));

  const folder = original.copy();
  const edits: Edit[] = [];
  const make = (some: Edit[]): void => {
    edits.push(...some);
    folder.apply(some);
  };
  const oldEntries = going.flatMap(({ entries }) => entries);
  make(removeEntries(folder, oldEntries));
  const linked = new Set<string>();
  const follow = (from: string, text: string, link: Link, to: string): Splice => {
    linked.add(homes.get(to) ?? to);
    const fragment = homes.has(to) ? '' : (/#.*/.exec(textOf(text, link.address))?.[0] ?? '');
    return readdress(text, link, original.catalog.address(from, link, homes.get(to) ?? to) + fragment);
  };
  make(redirections(folder, homes, follow));

  const written = [...groupBy(going, ({ topic }) => topic.path)].map(([path, group]) => {
    const relinked = (from: Note, text: string): string => {
      const splices = new Note(from.path, text).links.flatMap((written) => {
        const { link } = original.catalog.read(from.path, written);
        const to = linkedPath(original, { from, link });
        const works =
          to !== undefined && !homes.has(to) && to === linkedPath(original, { from: new Note(path, ''), link });
        return to === undefined || works || link.target === '' ? [] : follow(path, text, link, to);
      });
      return splice(text, splices);
    };
    return { topic: group[0]?.topic as Topic, sections: sectionsOf(folder.get(path), group, relinked) };
  });
  const needed = written.filter(({ topic, sections }) => sections.length > 0 || linked.has(topic.path));
  const created = needed.map(({ topic }) => topic.path).filter((path) => !folder.get(path));
  make(
    needed.flatMap(({ topic, sections }): Edit[] => {
      const { path } = topic;
      const note = folder.get(path);
      if (note) return replacements(path, note.text, additionsTo(note, sections));
      return [{ op: 'create', path, text: newTopic(original, topic, sectionsText(sections)) }];
    }),
  );
  make(going.map(({ note }) => ({ op: 'delete', path: note.path, text: note.text })));
  const newTopics = created.flatMap((path) => folder.get(path) ?? []);
  make(entriesFor(folder, newTopics));

  const leftOut = going.flatMap(({ note, passing }) =>
    passing.map(({ text }) => ({ note: note.path, text: oneLine(text) })),
  );
  const kept = going.reduce((sum, each) => sum + each.kept.length, 0);
  return {
    rule: FOLD.rule,
    note: fold.episodes[0]?.topic ?? '.',
    line: 1,
    message: `${count(going.length, 'episode note')} into ${count(needed.length, 'topic note')}: ${count(kept, 'statement')} kept word for word, ${leftOut.length.toLocaleString('en-US')} left out as passing state.`,
    evidence: [],
    leftOut,
    fix: {
      edits,
      level: 'implied',
      keys: fold.episodes.map(({ path }) => foldKey(path)),
      moves: [...homes].filter(([, to]) => folder.get(to)).map(([from, to]) => ({ from, to })),
    },
  };
}

/** The topics, keyed by their planned path. A new topic gets another path if a file has taken that one since. */
function placed(folder: Folder, { topics, existing }: Fold): Map<string, Topic> {
  return new Map(
    topics.flatMap((topic): [string, Topic][] => {
      const note = folder.get(topic.path);
      if (existing.includes(topic.path)) return note && !note.pinned ? [[topic.path, topic]] : [];
      return [[topic.path, note ? { ...topic, path: freePath(folder, topic.path) } : topic]];
    }),
  );
}

/** Without a header the description opens the body. Otherwise the index would use one episode's words as the summary. */
function newTopic(folder: Folder, { path, ...topic }: Topic, sections: string): string {
  const withBody = (body: string): string => composeNote(folder, path, { ...topic, type: 'project', body });
  const text = withBody(sections);
  return new Note(path, text).description ? text : withBody(`${topic.description}\n\n${sections}`);
}

function splitStatements(
  { note, entries, statements }: Foldable,
  { topic, passing }: Episode,
  topics: Map<string, Topic>,
) {
  return {
    note,
    entries,
    topic: topics.get(topic) as Topic,
    kept: statements.filter(({ key }) => !passing.includes(key)),
    passing: statements.filter(({ key }) => passing.includes(key)),
  };
}

/** Points the links to episodes, in the files that remain, at the topics. */
function redirections(
  folder: Folder,
  homes: Homes,
  follow: (from: string, text: string, link: Link, to: string) => Splice,
): Edit[] {
  const links = [...inboundLinks(folder, [...homes.keys()])]
    .flatMap(([to, inbound]) => inbound.map((each) => ({ ...each, to })))
    .filter(({ from }) => !homes.has(from.path));
  return spliceLinks(links, ({ from, link, to }) => follow(from.path, from.text, link, to));
}
