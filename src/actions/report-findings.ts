import type { Inputs } from '../dream/inputs.ts';
import type { Folder } from '../memory/folder.ts';
import type { Note } from '../memory/note.ts';
import { keyOf, mentionsIn } from '../memory/references.ts';
import type { Rules } from '../memory/rules.ts';
import { allPasses } from '../passes/all.ts';
import { indexPass } from '../passes/index/pass.ts';
import { mergePass } from '../passes/merge/pass.ts';
import type { Pass } from '../passes/pass.ts';
import { rulesPass } from '../passes/rules/pass.ts';
import { type Assessor, isInQuestion, type NoteStatus } from '../staleness/status.ts';
import { groupBy } from '../text/lists.ts';
import { count } from '../text/wording.ts';
import { type ListedFinding, toListed } from './findings.ts';

/** A report quotes only redacted text. These passes measure or compare the exact text, and quote none unredacted. */
const NEED_EXACT_TEXT = [indexPass, mergePass, rulesPass];

/** What `check` finds, by pass. `realLine` renumbers the lines of a redacted note. */
export async function findingsByPass(
  { folder, state, snapshot }: Inputs,
  exact: { folder: Folder; rules: Rules },
  realLine: (path: string, line: number) => number,
): Promise<Map<Pass, ListedFinding[]>> {
  const redacted = { folder, rules: snapshot.rules };
  const found = new Map<Pass, ListedFinding[]>();
  for (const pass of allPasses()) {
    const texts = NEED_EXACT_TEXT.includes(pass) ? exact : redacted;
    const findings = ((await pass.check?.({ ...texts, state, repo: snapshot.repo?.facts })) ?? []).map(toListed);
    if (texts === redacted) for (const finding of findings) finding.line = realLine(finding.note, finding.line);
    found.set(pass, findings);
  }
  return found;
}

/** A note whose path only moved needs no judge, but it misleads until a dream repairs it. This changes `inputs.state`. */
export function doubtUnrepaired({ folder, state }: Inputs, dead: ListedFinding[], assessor: Assessor): void {
  for (const [note, [first]] of groupBy(dead, (finding) => finding.note)) {
    const [file, record] = [folder.get(note), state.ledger[note]];
    if (first && file?.role === 'note' && record && !isInQuestion(assessor.assess(file)))
      record.doubt = { reason: first.message, lines: '' };
  }
}

/** Says what the repository shows of a note that no model has read against the code, and no transcript has verified. */
export function withLiveReferences(status: NoteStatus, note: Note, { state, snapshot }: Inputs): NoteStatus {
  const [repo, record] = [snapshot.repo?.facts, state.ledger[note.path]];
  if (!repo || status.status !== 'unverified' || record?.code || record?.unscreened) return status;
  const live = [...new Set(mentionsIn(note).map(keyOf))].filter((key) => repo.references[key]?.status === 'live');
  if (live.length === 0) return status;
  const reason = `The repository has ${count(live.length, 'thing')} that it cites. No dream has read it against the code.`;
  return { ...status, reason };
}
