import type { RepoFacts } from '../evidence/repo/facts.ts';
import { claimKeys } from '../memory/claims.ts';
import type { Note } from '../memory/note.ts';
import { Citations, changedSince, noteText } from '../passes/code/cited.ts';
import { describeDead } from '../passes/repo/findings.ts';
import { type CodeCheck, hasRead, isSettled } from '../state/code-checks.ts';
import type { State } from '../state/state.ts';
import { count } from '../text/wording.ts';

/** What the repository says about a note now. At most one field is set. */
export interface CodeStatus {
  doubts?: string[];
  /** The check that verified the note, whose code has not changed since. */
  holds?: CodeCheck;
  /** Why an earlier verification no longer counts. */
  lapsed?: string;
}

/** Without the repository's facts nothing can show that the code is still the same, so nothing counts as verified. */
export function codeStatuses(state: State, repo: RepoFacts | undefined): (note: Note) => CodeStatus {
  const citations = repo && new Citations(repo, state);
  return (note) => {
    const checks = state.ledger[note.path]?.code ?? {};
    const check = checks[''] && hasRead([checks['']], noteText(note)) ? checks[''] : undefined;
    const doubts = check?.doubt ? [check.doubt] : [];
    if (!repo || !citations) return { doubts };

    const cited = citations.ofFile(note);
    const [dead, ...more] = cited.dead.filter((reference) => !isSettled(state, note, reference));
    const others = more.length > 0 ? ` It has ${count(more.length, 'more dead reference')}.` : '';
    if (dead) doubts.push(`${describeDead(dead)}${others}`);
    if (doubts.length > 0) return { doubts };
    if (!check?.verified || claimKeys(note.text).some((key) => check.wrong.includes(key))) return {};
    const [changed] = changedSince(check, cited, repo);
    if (!changed) return { holds: check };
    return { lapsed: `It held at commit ${check.commit.hash.slice(0, 7)}, but ${changed} has changed since.` };
  };
}
