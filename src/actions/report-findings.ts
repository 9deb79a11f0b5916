import type { Inputs } from '../dream/inputs.ts';
import type { RepoFacts } from '../evidence/repo/facts.ts';
import type { Folder } from '../memory/folder.ts';
import type { Note } from '../memory/note.ts';
import { keyOf, mentionsIn } from '../memory/references.ts';
import type { Rules } from '../memory/rules.ts';
import { PASSES } from '../passes/all.ts';
import { indexPass } from '../passes/index/pass.ts';
import { mergePass } from '../passes/merge/pass.ts';
import type { Pass } from '../passes/pass.ts';
import { rulesPass } from '../passes/rules/pass.ts';
import type { NoteStatus } from '../staleness/status.ts';
import type { State } from '../state/state.ts';
import { groupBy } from '../text/lists.ts';
import { count } from '../text/wording.ts';
import { type ListedFinding, toListed } from './findings.ts';

/** A report quotes only redacted text. These passes measure or compare the exact text, and quote none unredacted. */
const NEED_EXACT_TEXT = [indexPass, mergePass, rulesPass];

/** What `check` finds, by pass. */
export async function findingsByPass(
  { folder, state, snapshot }: Inputs,
  exact: { folder: Folder; rules: Rules },
): Promise<Map<Pass, ListedFinding[]>> {
  const redacted = { folder, rules: snapshot.rules };
  const found = new Map<Pass, ListedFinding[]>();
  for (const pass of new Set(PASSES)) {
    const texts = NEED_EXACT_TEXT.includes(pass) ? exact : redacted;
    found.set(pass, ((await pass.check?.({ ...texts, state, repo: snapshot.repo?.facts })) ?? []).map(toListed));
  }
  return found;
}

/** Puts the notes with a dead reference in doubt, as no dream is needed to see one. `state` must be a copy. */
export function addDoubts({ ledger }: State, dead: ListedFinding[]): void {
  for (const [path, [first, ...rest]] of groupBy(dead, ({ note }) => note)) {
    const record = ledger[path];
    const more = rest.length > 0 ? ` The repository contradicts it in ${count(rest.length, 'more place')}.` : '';
    if (record && first) record.doubt ??= { reason: `${first.message}${more}`, lines: '' };
  }
}

/** Says what the repository shows of a note that nothing has verified. */
export function withLiveReferences(status: NoteStatus, note: Note, repo: RepoFacts | undefined): NoteStatus {
  if (!repo || status.status !== 'unverified') return status;
  const live = new Set(
    mentionsIn(note).flatMap((each) => (repo.references[keyOf(each)]?.status === 'live' ? keyOf(each) : [])),
  );
  if (live.size === 0) return status;
  const reason = `The repository has ${count(live.size, 'thing')} that it cites. What it says about the code is not verified.`;
  return { ...status, reason };
}
