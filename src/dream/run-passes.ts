import type { Folder } from '../memory/folder.ts';
import type { Note } from '../memory/note.ts';
import { judgeQueued } from '../passes/correct/pass.ts';
import { tendHubs } from '../passes/hubs/pass.ts';
import { learn } from '../passes/learn/pass.ts';
import { decideLinks } from '../passes/links/pass.ts';
import { mergeDuplicates } from '../passes/merge/pass.ts';
import { checkRules } from '../passes/rules/pass.ts';
import { screenUnread } from '../passes/screen/pass.ts';
import { foldSprawl, heldEpisodes, proposeFold } from '../passes/topics/pass.ts';
import type { Fixable } from '../state/finding.ts';
import { type Suspect, subjectPath } from '../state/leads.ts';
import { type Consultation, requeue } from './context.ts';
import { repairCertainties } from './repairs.ts';

/** What needs no model comes first: the certain repairs, and held changes that may be allowed now. */
export function restoreHeld(consultation: Consultation): void {
  const { plan, state, edited } = consultation;
  repairCertainties(plan, state);
  for (const proposal of state.held.flatMap((held) => held.proposal ?? [])) {
    // Its spans may still be there, but a correction rests on its whole lines, and a merge on both whole notes.
    const { claims } = proposal.finding.fix;
    const isOutdated = proposal.notes.some((path) => edited.has(path)) && !claims?.every((key) => key in state.claims);
    if (proposal.fold) proposeFold(consultation, proposal.fold, true);
    else if (isOutdated) requeue(state, proposal);
    else consultation.propose({ ...proposal, finding: relocated(plan.folder, proposal.finding), carried: true });
  }
}

/**
 * Asks the model, stage by stage, until a reply is lacking. A stage starts only when those before it are settled,
 * because their changes are part of its requests.
 */
export async function runPasses(consultation: Consultation, full: boolean): Promise<void> {
  const { model, state, plan, finished } = consultation;
  const heard = new Set<Suspect>();
  await judgeQueued(consultation, heard);
  if (model.deferred) return;
  await screenUnread(consultation, full);
  if (model.deferred) return;
  await judgeQueued(consultation, heard);
  if (model.deferred || !finished.has('screening')) return;
  await learn(consultation);
  if (model.deferred) return;

  const inQuestion = new Set([
    ...state.suspects.map(({ subject }) => subjectPath(subject)),
    ...Array.from(plan.held.values(), ({ finding }) => finding.note),
  ]);
  const settled = (): Note[] =>
    plan.folder.notes.filter((note) => !inQuestion.has(note.path) && plan.original.get(note.path));
  if (!(await foldSprawl(consultation, settled()))) return;
  const folding = heldEpisodes(consultation);
  const candidates = settled().filter((note) => !folding.has(note.path));
  const isNew = (note: Note): boolean => !state.ledger[note.path]?.compared && !folding.has(note.path);
  await mergeDuplicates(consultation, candidates, isNew);
  if (model.deferred) return;
  await decideLinks(consultation, isNew);
  if (model.deferred) return;
  await checkRules(consultation);
  if (model.deferred) return;
  if (folding.size === 0 && finished.has('merging')) await tendHubs(consultation, inQuestion);
  if (!finished.has('merging') || !finished.has('linking')) return;
  for (const record of candidates.flatMap((note) => state.ledger[note.path] ?? [])) record.compared = true;
}

/** While a change was held, the index may have moved its lines to one of its pages. */
export function relocated(folder: Folder, finding: Fixable): Fixable {
  const places = folder.indexFiles.map((file) => file.path);
  if (folder.preview(finding.fix.edits)) return finding;
  const edits = finding.fix.edits.map((edit) => {
    const options = places.includes(edit.path) ? [edit, ...places.map((path) => ({ ...edit, path }))] : [];
    return options.find((option) => folder.preview([option])) ?? edit;
  });
  return { ...finding, fix: { ...finding.fix, edits } };
}
