import type { Note } from '../memory/note.ts';
import { isFixable } from '../passes/finding.ts';
import { repairLinks } from '../passes/links.ts';
import { relink } from '../passes/relink.ts';
import type { Consultation } from './consultation.ts';
import { Plan } from './plan.ts';
import { withMovesOf } from './structure.ts';

/** A link that finds its note may then lack its heading. That is decided now, or the next dream would have to ask. */
export async function decideLinks(consultation: Consultation, isNew: (note: Note) => boolean): Promise<void> {
  const { plan, state } = consultation;
  consultation.progress('Reading broken links');
  const rehearsal = new Plan(plan.folder, plan.policy);
  if (!(await decide(consultation, rehearsal, isNew))) return;
  for (const repair of repairLinks(rehearsal.folder, withMovesOf(plan, state), true).filter(isFixable))
    rehearsal.offer(repair);
  if (rehearsal.applied.length === 0 || (await decide(consultation, rehearsal, () => false)))
    consultation.finished.add('linking');
}

/** True when every link got its verdict. */
async function decide(
  { plan, state, model, problems }: Consultation,
  { folder }: Plan,
  isNew: (note: Note) => boolean,
): Promise<boolean> {
  const { verdicts, complete, failure } = await relink(folder, withMovesOf(plan, state), isNew, model);
  state.linkVerdicts = [
    ...new Map([...state.linkVerdicts, ...verdicts].map((verdict) => [verdict.key, verdict])).values(),
  ];
  if (failure) {
    const message = `Some broken links were not decided: ${failure}. Run again.`;
    problems.push({ rule: 'relink-failed', file: '.', message });
  }
  return complete;
}
