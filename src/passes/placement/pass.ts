import { z } from 'zod';
import { replacements } from '../../memory/edits.ts';
import type { Folder } from '../../memory/folder.ts';
import { entryLine } from '../../memory/index/entries.ts';
import { unreachable } from '../../memory/link-graph.ts';
import type { Note } from '../../memory/note.ts';
import { element, escaped } from '../../model/prompt-text.ts';
import type { Fixable } from '../../state/finding.ts';
import { fitting } from '../../text/lists.ts';
import { REDACTED } from '../../text/redaction-mark.ts';
import { clip, oneLine } from '../../text/wording.ts';
import { entryKey } from '../index/newcomers.ts';
import { defineKind } from '../kind.ts';
import { linksPass } from '../links/pass.ts';
import type { Pass, PassContext, PassResult } from '../pass.ts';
import { Plan } from '../plan.ts';
import { heldEpisodes, topicsPass } from '../topics/pass.ts';
import { addLine } from './line.ts';
import { type Section, sectionsOf } from './sections.ts';

const reply = z.object({ placements: z.array(z.object({ note: z.int(), section: z.int() })) });

/** What does not fit in the one request is left to the index pass. */
const LIMITS = { notes: 200, sectionCharacters: 60_000 };
const LINES_SHOWN = 4;

const PLACEMENT = defineKind('placement', {
  title: 'Listed on a hub page',
  rebuild: (folder, { finding }) => (folder.get(finding.note) ? finding : undefined),
});

/** Lists notes that the index does not lead to on the owner's own hub pages. Claude only picks the section. */
export const placementPass: Pass = { kinds: [PLACEMENT], needs: [topicsPass], run: placeNotes };

async function placeNotes(context: PassContext): Promise<PassResult> {
  const { model, plan, state } = context;
  if (unreachable(plan.folder).length === 0) return 'done';
  const lost = unreachableAfterRepairs(context);
  const notes = openNotes(context, lost).slice(0, LIMITS.notes);
  if (notes.length === 0) return 'done';
  const pages = plan.folder.notes.filter(({ path, pinned }) => !pinned && !lost.has(path));
  const all = pages.flatMap((page) => sectionsOf(plan.folder, page));
  const sections = fitting(all, LIMITS.sectionCharacters, (section) => render(section, 0).length);
  if (sections.length === 0) return 'done';

  context.progress('Placing notes on hub pages');
  const lines = notes.map((note, i) => escaped(`[${i + 1}] ${note.path}: ${clip(note.summary, 200)}`));
  const input = [...sections.map(render), element('notes', lines)].join('\n');
  const answer = await context.round(() => model.ask({ prompt: 'placement', input, reply, maxTokens: 8000 }));
  if (answer.kind === 'failed') {
    const message = `No notes were placed on hub pages: ${answer.reason}. They are listed through the index.`;
    context.warnings.push({ rule: 'placement-failed', file: '.', message });
  }
  if (answer.kind !== 'answered') return 'unfinished';

  const asked = [...(state.askedToPlace ?? []), ...notes.map(({ path }) => path)];
  state.askedToPlace = asked.filter((path) => plan.folder.get(path));
  // The links that were decided in the same round may lead to some of the notes.
  const stillLost = unreachableAfterRepairs(context);
  for (const [i, note] of notes.entries()) {
    const section = sections[(answer.value.placements.find((each) => each.note === i + 1)?.section ?? 0) - 1];
    if (!section || !stillLost.has(note.path)) continue;
    const nth = all.filter(({ page }) => page === section.page).indexOf(section);
    const rebuild = (now: Folder): Fixable | undefined => placement(now, note.path, section, nth);
    const finding = rebuild(plan.folder);
    if (finding) context.propose(finding, { rebuild });
  }
  return 'done';
}

/** Links are repaired only at the end of a dream, and a note that a repaired link leads to needs no line. */
function unreachableAfterRepairs({ plan, state }: PassContext): Set<string> {
  const repaired = new Plan(plan.folder, plan.policy);
  for (const repair of linksPass.repair?.({ plan: repaired, state }) ?? []) repaired.offer(repair);
  return new Set(unreachable(repaired.folder).map(({ path }) => path));
}

/**
 * Pinned and personal notes are left out, because they have first claim on an index entry. So is a note with a secret
 * in its title or summary, because a held line is stored redacted, and would be written that way.
 */
function openNotes(context: PassContext, lost: Set<string>): Note[] {
  const { plan, state } = context;
  const skipped = new Set([...(state.askedToPlace ?? []), ...heldEpisodes(context)]);
  return plan.folder.notes
    .filter(({ path, pinned, personal }) => lost.has(path) && !skipped.has(path) && !pinned && !personal)
    .filter(({ title, summary }) => !`${title} ${summary}`.includes(REDACTED))
    .filter(({ path }) => ![keyOf(path), entryKey(path)].some(plan.policy.isRejected));
}

function keyOf(path: string): string {
  return `placement:${path}`;
}

/** Finds the page's `nth` section again, since earlier placements or the agent may have changed the page. */
function placement(folder: Folder, path: string, chosen: Section, nth: number): Fixable | undefined {
  const [note, page] = [folder.get(path), folder.get(chosen.page.path)];
  const section = page && sectionsOf(folder, page)[nth];
  if (!note || !section || String(section.headings) !== String(chosen.headings)) return undefined;
  const addition = addLine(folder, section, note);
  if (!addition) return undefined;
  const edits = replacements(page.path, page.text, [addition]);
  const heading = section.headings.at(-1);
  const message = `The index did not lead here. Listed on ${page.path}${heading ? `, under “${heading}”` : ''}.`;
  const fix = { edits, level: 'stated' as const, keys: [keyOf(path)] };
  return { rule: PLACEMENT.rule, note: path, line: 1, message, evidence: [], fix };
}

function render({ page, headings, listings }: Section, i: number): string {
  const lines = listings.slice(-LINES_SHOWN).map(({ entry }) => escaped(clip(entryLine(entry), 160)));
  const about = page.description && clip(oneLine(page.description), 160);
  return element('hub', lines, { section: String(i + 1), page: page.path, about, heading: headings.join(' > ') });
}
