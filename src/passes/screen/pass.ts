import type { Consultation } from '../../dream/context.ts';
import { type Cursors, coverageOf } from '../../evidence/transcripts/cursor.ts';
import { windowsOf } from '../../evidence/transcripts/windows.ts';
import { missingPages } from '../../memory/link-graph.ts';
import { subjectsOf } from '../../memory/subjects.ts';
import { CONCURRENCY } from '../../model/sender.ts';
import { subjectPath } from '../../state/leads.ts';
import { verify } from '../../state/ledger.ts';
import { size } from '../../text/wording.ts';
import { queueLessons } from '../learn/pass.ts';
import { Screen, type Screening } from './screen.ts';

/** Windows read ahead of their replies. More would only hold memory. */
const LOOKAHEAD = 2 * CONCURRENCY;

/** Screens the unread windows. The cursors move only over an unbroken run of answered ones, so none is ever skipped. */
export async function screenUnread(consultation: Consultation, full: boolean): Promise<void> {
  const { model, unread, state, plan } = consultation;
  let screen: Screen | undefined;
  const getScreen = (): Screen => {
    screen ??= new Screen(subjectsOf(plan.folder), model, missingPages(plan.folder));
    return screen;
  };
  const pending: { cursors: Cursors; screening: Promise<Screening | undefined> }[] = [];
  let unbroken = true;
  let cutShort = false;
  const takeOldest = async (): Promise<void> => {
    const { cursors, screening } = pending.shift() as (typeof pending)[number];
    const result = await screening;
    if (!result) unbroken = false;
    if (!result || !unbroken) return;
    if (full && state.cursors !== consultation.cursors) state.gaps = [];
    state.cursors = Object.assign(consultation.cursors, cursors);
    record(consultation, result);
    queueLessons(state, result.lessons, full);
    consultation.progress(`Reading transcripts: ${size(coverageOf(unread.transcripts, state.cursors).waiting)} to go`);
  };

  try {
    for await (const window of windowsOf(unread, (turn) => getScreen().relevance(turn))) {
      cutShort = model.halted;
      if (cutShort) break;
      const screening = getScreen().window(window);
      // Awaited in its turn. Until then, a failure must not count as unhandled.
      screening.catch(() => {});
      pending.push({ cursors: window.cursors, screening });
      if (pending.length === LOOKAHEAD) await takeOldest();
    }
    while (pending.length > 0) await takeOldest();
  } finally {
    await Promise.allSettled(pending.map(({ screening }) => screening));
  }
  if (unbroken && !cutShort) consultation.finished.add('screening');
}

function record({ state, rejected }: Consultation, screening: Screening): void {
  const suspected = new Set(screening.suspects.map((suspect) => subjectPath(suspect.subject)));
  state.suspects.push(...screening.suspects);
  state.gaps.push(...screening.gaps);
  rejected.push(...screening.rejected);
  for (const { note, quote, volatile } of screening.confirmations) {
    const entry = state.ledger[note];
    if (!entry || suspected.has(note)) continue;
    verify(entry, quote);
    entry.volatile = volatile;
  }
}
