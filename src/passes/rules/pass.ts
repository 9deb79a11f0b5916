import { isDeepStrictEqual } from 'node:util';
import { claimKeys } from '../../memory/claims.ts';
import { Note } from '../../memory/note.ts';
import type { RuleReview } from '../../state/verdicts.ts';
import { shortDigest, unpackDigests } from '../../text/digest.ts';
import { count } from '../../text/wording.ts';
import type { Pass, PassContext, PassResult } from '../pass.ts';
import { topicsPass } from '../topics/pass.ts';
import { overlapFindings, RULE_KINDS, ruleFindings } from './findings.ts';
import { inRequests, readAgainst, shownRules } from './overlaps.ts';

export const rulesPass: Pass = {
  kinds: Object.values(RULE_KINDS),
  check: ruleFindings,
  needs: [topicsPass],
  run: checkRules,
};

/** Checks new and changed notes against the rules. This dream's own corrections and lessons can conflict too. */
async function checkRules(context: PassContext): Promise<PassResult> {
  const { plan, state, model } = context;
  const rules = shownRules(context.rules.files.map(({ path, text }) => new Note(path, text)));
  if (rules.length === 0) {
    state.rules = undefined;
    return 'done';
  }
  const digest = shortDigest(rules.map(digestOf).join());
  const known = new Set(state.rules?.digest === digest ? unpackDigests(state.rules.notes) : []);
  const notes = plan.folder.notes.filter((note) => /\S/.test(note.body));
  const groups = inRequests(notes.filter((note) => !known.has(digestOf(note))));
  if (groups.length > 0) context.progress(`Reading ${count(groups.flat().length, 'note')} against the rules`);
  const answers = await context.round(() => Promise.all(groups.map((group) => readAgainst(rules, group, model))));

  const unanswered = new Set(groups.filter((_, i) => answers[i]?.kind !== 'answered').flat());
  const reread = new Set(groups.flat().flatMap((note) => (unanswered.has(note) ? [] : note.path)));
  const review: RuleReview = {
    digest,
    // A pass of the same round may have brought a description in line with its note, which calls for no new reading.
    notes: notes.flatMap((note) => (unanswered.has(note) ? [] : digestOf(plan.folder.get(note.path) ?? note))).join(''),
    overlaps: state.rules?.overlaps.filter(({ note }) => plan.folder.get(note.path) && !reread.has(note.path)) ?? [],
  };
  for (const answer of answers) {
    if (answer.kind === 'failed') {
      const message = `Not read against the rules: ${answer.reason}. Run again.`;
      context.problems.push({ rule: 'rules-failed', file: '.', message });
    }
    if (answer.kind !== 'answered') continue;
    review.overlaps.push(...answer.value.overlaps);
    context.failedChecks.push(...answer.value.failedChecks);
  }
  // The run that finds an overlap describes it. Later runs only count it.
  const fresh = review.overlaps.filter((found) => !state.rules?.overlaps.some((old) => isDeepStrictEqual(old, found)));
  for (const { rule, note, line, message } of await overlapFindings(context.rules, plan.folder, fresh))
    context.warnings.push({ rule, file: note, line, message });
  state.rules = review;
  return unanswered.size === 0 ? 'done' : 'unfinished';
}

/** The digest ignores link targets and line endings, so changing those does not cause another request. */
function digestOf({ path, text }: Note): string {
  return shortDigest([path, ...claimKeys(text)].join('\n'));
}
