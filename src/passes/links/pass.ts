import type { Consultation } from '../../dream/context.ts';
import { withMovesOf } from '../../dream/repairs.ts';
import { tryTogether } from '../../dream/trial.ts';
import type { Folder } from '../../memory/folder.ts';
import type { Note } from '../../memory/note.ts';
import { isFixable } from '../../state/finding.ts';
import { Plan } from '../plan.ts';
import { repairLinks } from './findings.ts';
import { relink } from './relink.ts';
import type { LinkKnowledge } from './repairer.ts';

/** A link that finds its note may then lack its heading. That is decided now, or the next dream would have to ask. */
export async function decideLinks(consultation: Consultation, isNew: (note: Note) => boolean): Promise<void> {
  const { proposals, state } = consultation;
  const { original, policy } = consultation.plan;
  // Links are decided for the folder as it will be, and a run that removes too much has its merges held.
  const { plan } = proposals.length > 0 ? tryTogether(original, consultation, proposals) : consultation;
  consultation.progress('Reading broken links');
  const rehearsal = new Plan(plan.folder, policy);
  const ask = (asNew: typeof isNew): Promise<boolean> =>
    decide(consultation, rehearsal.folder, withMovesOf(plan, state), asNew);
  if (!(await ask(isNew))) return;
  for (const repair of repairLinks(rehearsal.folder, withMovesOf(plan, state), true).filter(isFixable))
    rehearsal.offer(repair);
  if (rehearsal.applied.length === 0 || (await ask(() => false))) consultation.finished.add('linking');
}

/** True when every link got its verdict. */
async function decide(
  { state, model, problems }: Consultation,
  folder: Folder,
  knowledge: LinkKnowledge,
  isNew: (note: Note) => boolean,
): Promise<boolean> {
  const { verdicts, complete, failure } = await relink(folder, knowledge, isNew, model);
  state.linkVerdicts = [
    ...new Map([...state.linkVerdicts, ...verdicts].map((verdict) => [verdict.key, verdict])).values(),
  ];
  if (failure) {
    const message = `Some broken links were not decided: ${failure}. Run again.`;
    problems.push({ rule: 'relink-failed', file: '.', message });
  }
  return complete;
}
