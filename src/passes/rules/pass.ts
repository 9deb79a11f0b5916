import type { Consultation } from '../../dream/context.ts';
import { claimKeys } from '../../memory/claims.ts';
import { Note } from '../../memory/note.ts';
import { shortDigest, unpackDigests } from '../../text/digest.ts';
import { count } from '../../text/wording.ts';
import { inRequests, type RuleReview, readAgainst, shownRules } from './overlaps.ts';

/**
 * Reads against the rules each note that has not been yet, as this dream leaves it: a correction or a lesson can
 * conflict with a rule too.
 */
export async function checkRules(consultation: Consultation): Promise<void> {
  const { pin, plan, state, model } = consultation;
  const rules = shownRules(pin.rules.files.map(({ path, text }) => new Note(path, text)));
  if (rules.length === 0) {
    state.rules = undefined;
    return;
  }
  const digest = shortDigest(rules.map(digestOf).join());
  const known = new Set(state.rules?.digest === digest ? unpackDigests(state.rules.notes) : []);
  const notes = plan.folder.notes.filter((note) => /\S/.test(note.body));
  const groups = inRequests(notes.filter((note) => !known.has(digestOf(note))));
  if (groups.length > 0) consultation.progress(`Reading ${count(groups.flat().length, 'note')} against the rules`);
  const answers = await Promise.all(groups.map((group) => readAgainst(rules, group, model)));

  const unread = new Set(groups.filter((_, i) => answers[i]?.kind !== 'answered').flat());
  const reread = new Set(groups.flat().flatMap((note) => (unread.has(note) ? [] : note.path)));
  const review: RuleReview = {
    digest,
    notes: notes.flatMap((note) => (unread.has(note) ? [] : digestOf(note))).join(''),
    overlaps: state.rules?.overlaps.filter(({ note }) => plan.folder.get(note.path) && !reread.has(note.path)) ?? [],
  };
  for (const answer of answers) {
    if (answer.kind === 'failed') {
      const message = `Not read against the rules: ${answer.reason}. Run again.`;
      consultation.problems.push({ rule: 'rules-failed', file: '.', message });
    }
    if (answer.kind !== 'answered') continue;
    review.overlaps.push(...answer.value.overlaps);
    consultation.rejected.push(...answer.value.rejected);
  }
  state.rules = review;
}

/** A repaired link or other line ends leave it the same. */
function digestOf({ path, text }: Note): string {
  return shortDigest([path, ...claimKeys(text)].join('\n'));
}
