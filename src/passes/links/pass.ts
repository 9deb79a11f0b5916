import type { Folder } from '../../memory/folder.ts';
import type { Note } from '../../memory/note.ts';
import type { State } from '../../state/state.ts';
import { isNewIn, mergePass } from '../merge/pass.ts';
import type { Pass, PassContext, PassResult } from '../pass.ts';
import { Plan } from '../plan.ts';
import { heldEpisodes, topicsPass, undisputedNotes } from '../topics/pass.ts';
import { BROKEN_LINK, DEAD_ENTRY, repairLinks, reportLinks } from './findings.ts';
import { relink } from './relink.ts';
import type { LinkKnowledge } from './repairer.ts';

export const linksPass: Pass = {
  kinds: [BROKEN_LINK, DEAD_ENTRY],
  check: ({ folder, state }) => reportLinks(folder, state),
  // Repair these first: a stale link to a renamed note would make the model suspect the note that contains it.
  prepare: ({ plan, state }) =>
    repairLinks(plan.folder, { moves: plan.movesAfter(state), linkVerdicts: [] }, true, rejectedIn(plan)).filter(
      (finding) => !plan.policy.hold(finding, plan.folder),
    ),
  needs: [topicsPass],
  run: decideLinks,
  repair: ({ plan, state, dream }) =>
    repairLinks(
      plan.folder,
      knowledgeIn(plan, state),
      Boolean(dream?.hasModel && !dream.isDone(linksPass)),
      rejectedIn(plan),
    ),
};

async function decideLinks(context: PassContext): Promise<PassResult> {
  const { state } = context;
  // Decide links for the folder as the dream will leave it. Merges may yet be held if the run removes too much.
  const plan = context.rehearse();
  context.progress('Reading broken links');
  if (!(await decide(context, plan.folder, knowledgeIn(plan, state), isNewIn(context)))) return 'unfinished';

  // A repaired link may name a heading that its new target lacks. Decide that now, so the next dream need not ask.
  const repaired = new Plan(plan.folder, plan.policy);
  for (const repair of repairLinks(repaired.folder, knowledgeIn(plan, state), true, rejectedIn(repaired)))
    repaired.offer(repair);
  if (repaired.applied.length > 0 && !(await decide(context, repaired.folder, knowledgeIn(plan, state), () => false)))
    return 'unfinished';

  if (context.isDone(mergePass)) markCompared(context);
  return 'done';
}

/** Rejected repairs are left out before they are joined with others, and are counted as the plan would count them. */
function rejectedIn(plan: Plan): (key: string) => boolean {
  return (key) => plan.policy.isRejected(key) && Boolean(plan.rejected.add(key));
}

function knowledgeIn(plan: Plan, state: State): LinkKnowledge {
  return { moves: plan.movesAfter(state), linkVerdicts: state.linkVerdicts };
}

/** A note that a merge removed is marked too, because the merge may still be held. */
function markCompared(context: PassContext): void {
  const folding = heldEpisodes(context);
  const paths = [
    ...undisputedNotes(context).map(({ path }) => path),
    ...context.proposals.flatMap(({ notes }) => notes),
  ];
  for (const path of paths.filter((each) => !folding.has(each) && !context.isInQuestion(each))) {
    const record = context.state.ledger[path];
    if (record) Object.assign(record, { compared: true, pairedWith: undefined });
  }
}

/** Returns true if every link got a verdict. */
async function decide(
  context: PassContext,
  folder: Folder,
  knowledge: LinkKnowledge,
  isNew: (note: Note) => boolean,
): Promise<boolean> {
  const { state, model, problems } = context;
  const { verdicts, complete, failure } = await context.round(() => relink(folder, knowledge, isNew, model));
  state.linkVerdicts = [
    ...new Map([...state.linkVerdicts, ...verdicts].map((verdict) => [verdict.key, verdict])).values(),
  ];
  if (failure) {
    const message = `Some broken links were not decided: ${failure}. Run again.`;
    problems.push({ rule: 'relink-failed', file: '.', message });
  }
  return complete;
}
