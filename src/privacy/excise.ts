import { followChanges } from '../dream/repairs.ts';
import { blocksOf } from '../memory/blocks.ts';
import { type Edit, replacements } from '../memory/edits.ts';
import { type FileChange, Folder } from '../memory/folder.ts';
import { partsOf } from '../memory/hub.ts';
import { entriesByNote, entryAt } from '../memory/index/entries.ts';
import { removeEntries } from '../memory/index/remove.ts';
import { inboundLinks } from '../memory/link-graph.ts';
import { mentionedNotes } from '../memory/mentions.ts';
import type { Note } from '../memory/note.ts';
import { FORGOTTEN } from '../passes/kind.ts';
import { ALLOW_ALL, Plan } from '../passes/plan.ts';
import { emptyState } from '../state/state.ts';
import { linesAround, overlap, type Span } from '../text/spans.ts';
import { type FoldHistory, withoutEpisode } from './episodes.ts';

/** Plans a note's removal: its file, its index entries, its lines in hubs, and its sections in topics. */
export function excise(
  original: Folder,
  [path, ...formerNames]: [string, ...string[]],
  historyOf: (topic: string) => FoldHistory,
): { files: FileChange[]; folder: Folder } {
  // The person may remove an append-only note, but all other append-only notes must stay untouched.
  const spared = new Set(original.files.filter((file) => file.role === 'append-only' && file.path !== path));
  const withNote = new Folder(
    original.files.filter((file) => !spared.has(file)),
    [...original.unread, ...Array.from(spared, (file) => file.path)],
    { ...original.layout, appendOnly: [] },
  );
  // An empty note stands in for a deleted one and for each old name, so that leftover links resolve and can be found.
  const names = [path, ...formerNames.filter((name) => /\.md$/i.test(name) && !original.get(name))];
  for (const name of names) withNote.apply([{ op: 'create', path: name, text: '' }]);
  const plan = new Plan(withNote, ALLOW_ALL);
  const { folder } = plan;
  const finding = { rule: FORGOTTEN.rule, note: path, line: 1, message: '', evidence: [] };
  const apply = (edits: Edit[]): void => {
    plan.offer({ ...finding, fix: { edits, level: 'stated', keys: [] } });
  };
  const cut = (file: Note, spans: Span[]): void => {
    const disjoint = spans.filter((span, i) => !spans.slice(0, i).some((earlier) => overlap(earlier, span)));
    const deletions = disjoint.map(({ start, end }) => ({ start, end, text: '' }));
    apply(replacements(file.path, file.text, deletions));
  };

  const plainEntries = names.flatMap((name) => entriesByNote(folder).get(name) ?? []).filter(({ plain }) => plain);
  apply(removeEntries(folder, plainEntries));
  const links = [...inboundLinks(folder, names).values()].flat();
  for (const file of folder.indexFiles) {
    const own = links.filter(({ from }) => from === file).map(({ link }) => link);
    const spans = own.flatMap((link) => withDetails(file, entryAt(file, link)) ?? link);
    cut(file, [...unlinkedEntries(folder, file, names), ...spans]);
  }
  for (const hub of folder.hubs) {
    const { themes, members } = partsOf(folder, hub);
    cut(hub, [
      ...themes.filter(({ quotes }) => quotes.some(({ note }) => names.includes(note))).flatMap(({ lines }) => lines),
      ...members.filter(({ note }) => names.includes(note)).map(({ line }) => line),
    ]);
  }
  for (const note of folder.notes)
    apply(replacements(note.path, note.text, withoutEpisode(note, path, historyOf(note.path))));
  for (const name of names) apply([{ op: 'delete', path: name, text: folder.get(name)?.text ?? '' }]);
  followChanges({ plan, state: emptyState() });
  return {
    files: plan.files.filter((file) => original.get(file.path)),
    folder: new Folder([...folder.files, ...spared], original.unread, original.layout),
  };
}

/** The entries that start with the note's path in place of a link, and name no other note. */
function unlinkedEntries(folder: Folder, file: Note, names: string[]): Span[] {
  const mentions = mentionedNotes(folder, file).map(({ path, start }) => ({ path, start, end: start + 1 }));
  const others = [...mentions.filter(({ path }) => !names.includes(path)), ...file.links];
  return mentions.flatMap((mention) => {
    const line = linesAround(file.text, mention);
    const opensLine = !/\p{L}/u.test(file.text.slice(line.start, mention.start));
    if (!opensLine || !names.includes(mention.path)) return [];
    return withDetails(file, { ...line, plain: !others.some((other) => overlap(other, line)) }) ?? [];
  });
}

/** Returns a plain index entry, with the nested lines that do not link to another note. */
function withDetails(file: Note, entry: (Span & { plain: boolean }) | undefined): Span[] | undefined {
  if (!entry?.plain) return undefined;
  const isOwn = (span: Span): boolean => overlap(span, entry);
  const hasOtherLink = (span: Span): boolean => file.links.some((link) => overlap(link, span) && !isOwn(link));
  const blocks = blocksOf(file).filter(
    (block) => block.kind !== 'blank' && (isOwn(block) || block.parents.some(isOwn)) && !hasOtherLink(block),
  );
  return [...blocks, entry];
}
