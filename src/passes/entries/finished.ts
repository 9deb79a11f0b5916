import { findAll } from '../../evidence/quotes.ts';
import { blocksOf } from '../../memory/blocks.ts';
import type { Folder } from '../../memory/folder.ts';
import { measure } from '../../memory/index/budget.ts';
import { type Listing, listingsByNote } from '../../memory/index/listings.ts';
import { moveOutOfIndex } from '../../memory/index/move.ts';
import { firstPage, type PageKind } from '../../memory/index/pages.ts';
import { linkedPath } from '../../memory/link-graph.ts';
import type { Note } from '../../memory/note.ts';
import { finishedKey, hasReadAll } from '../../state/entry-checks.ts';
import type { Fixable, Part } from '../../state/finding.ts';
import { shortDigest } from '../../text/digest.ts';
import { lineNumber, overlap, textOf } from '../../text/spans.ts';
import { count } from '../../text/wording.ts';
import { defineKind } from '../kind.ts';
import type { RepairContext } from '../pass.ts';

const PAGE: PageKind = { suffix: 'finished', title: 'Finished work', hook: 'entries about work that is over' };

export const FINISHED_WORK = defineKind('finished-work', {
  title: 'Finished work moved out',
  isSingular: true,
  fromParts: moveFinished,
});

/** One change that moves the entries of finished work to a page. Each entry is a part of it. */
export function moveFinished(context: RepairContext, isWanted = (_part: Part): boolean => true): Fixable | undefined {
  const { folder } = context.plan;
  const { index } = folder;
  const reasons = finishedNotes(context);
  if (!index || reasons.size === 0) return undefined;
  const entries = movableEntries(folder, index).flatMap(({ listing, paths }) => {
    if (!paths.every((path) => reasons.has(path))) return [];
    const part = {
      note: listing.path,
      text: textOf(index.text, listing).trimEnd(),
      why: paths.map((path) => reasons.get(path)).join(' '),
      keys: paths.map(finishedKey),
    };
    return isWanted(part) ? { listing, part } : [];
  });
  const spans = entries.map(({ listing }) => listing);
  const edits = moveOutOfIndex(folder, PAGE, spans);
  const after = folder.preview(edits)?.files.find(({ path }) => path === index.path)?.after;
  if (!spans[0] || after === undefined) return undefined;
  const parts = entries.map(({ part }) => part);
  return {
    rule: FINISHED_WORK.rule,
    note: index.path,
    line: lineNumber(index.text, spans[0].start),
    message: `${count(parts.length, 'entry moves', 'entries move')} to ${firstPage(folder, PAGE)}, word for word, and the notes stay. The index goes from ${count(measure(index.text).bytes, 'byte')} to ${count(measure(after).bytes, 'byte')}.`,
    evidence: [],
    parts,
    fix: {
      edits,
      level: 'structure',
      hold: 'only you can say what the agent no longer needs in every session',
      keys: [...new Set(parts.flatMap(({ keys }) => keys))],
    },
  };
}

/** Why each note counts as finished, by path. A verdict holds only for the text that the model read. */
function finishedNotes({ plan, state }: RepairContext): Map<string, string> {
  const reasons = new Map<string, string>();
  let listings: Map<string, Listing[]> | undefined;
  for (const note of plan.folder.notes) {
    const { path } = note;
    const { entries: check, hash } = state.ledger[path] ?? {};
    if (!check?.finished || note.pinned || note.personal || plan.policy.isRejected(finishedKey(path))) continue;
    const { quote, source } = check.finished;
    listings ??= listingsByNote(plan.original);
    const isAsRead = shortDigest(plan.original.get(path)?.text ?? '') === hash && hasReadAll(check, listings.get(path));
    if (isAsRead && (source === 'repository' || findAll(note.body, quote).length > 0))
      reasons.set(path, `The ${source} says “${quote}”`);
  }
  return reasons;
}

/** The listings that can move without taking other text along, each with all that it links to. */
function movableEntries(folder: Folder, index: Note): { listing: Listing; paths: string[] }[] {
  const blocks = blocksOf(index).filter(({ kind }) => kind !== 'blank');
  const all = [...listingsByNote(folder).values()].flat().filter(({ file }) => file === index);
  const inOrder = all.sort((a, b) => a.start - b.start || a.link.start - b.link.start);
  return inOrder.flatMap((listing, i) => {
    const isInside = ({ start, end }: { start: number; end: number }): boolean =>
      start >= listing.start && end <= listing.end;
    const touched = blocks.filter((block) => overlap(block, listing));
    const nested = blocks.filter(({ parents }) => parents.some((parent) => touched.includes(parent)));
    const standsAlone = [...touched, ...nested].every((block) => isInside(block) && block.kind !== 'heading');
    if (inOrder[i - 1]?.start === listing.start || !standsAlone) return [];
    const paths = index.links.filter(isInside).map((link) => linkedPath(folder, { from: index, link }) ?? '');
    return { listing, paths: [...new Set(paths)] };
  });
}
