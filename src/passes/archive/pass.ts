import type { Retirement } from '../../dream/apply.ts';
import { entriesByNote } from '../../memory/index/entries.ts';
import { removeEntries } from '../../memory/index/remove.ts';
import type { Note } from '../../memory/note.ts';
import type { Settings } from '../../namespace/settings.ts';
import { Assessor, ageInDays, isInQuestion } from '../../staleness/status.ts';
import { ARCHIVE_RULE } from '../../store/archive.ts';
import type { Store } from '../../store/store.ts';
import { shortDigest } from '../../text/digest.ts';
import { latest } from '../../text/lists.ts';

/** Moves to the archive the notes that the `retention` setting names. Undefined if it names none. */
export function retirementFor(store: Store, { retention, ttlDays, apply }: Settings): Retirement | undefined {
  if (!retention || apply === 'none') return undefined;
  return (plan, state, isScreened) => {
    const now = new Date();
    // A transcript that still waits may verify a note that the TTL would take.
    const assessor = new Assessor(state, now, isScreened ? ttlDays : undefined);
    const firstRun = store.run(store.runIds().at(-1) ?? 0)?.time;
    const { expired, unreadDays } = retention;
    const knowsUsage = unreadDays !== undefined && assessor.whyUsageIsUnknown(unreadDays) === undefined;

    const whyItGoes = (note: Note): string | undefined => {
      const status = assessor.assess(note);
      const isAsPinned = state.ledger[note.path]?.hash === shortDigest(note.text);
      if (note.pinned || isInQuestion(status) || !isAsPinned) return undefined;
      if (expired && status.status === 'expired') return status.reason;
      // A note of unknown age is at least as old as the first run. A personal one does its work from the index, unread.
      const since =
        latest([status.lastRead, status.written, status.lastVerified].map((time) => time ?? undefined)) ?? firstRun;
      if (!knowsUsage || note.personal || !since || ageInDays(since, now) < unreadDays) return undefined;
      return `It has not been read, written or verified since ${since.slice(0, 10)}.`;
    };

    for (const note of plan.folder.notes) {
      const why = whyItGoes(note);
      if (why === undefined) continue;
      const { path, text } = note;
      const entries =
        entriesByNote(plan.folder)
          .get(path)
          ?.filter(({ plain }) => plain) ?? [];
      const edits = [...removeEntries(plan.folder, entries), { op: 'delete' as const, path, text }];
      const fix = { edits, level: 'structure' as const, keys: [`${ARCHIVE_RULE}:${path}`] };
      plan.offer({
        rule: ARCHIVE_RULE,
        note: path,
        line: 1,
        message: `Moved to the archive. ${why}`,
        evidence: [],
        fix,
      });
    }
  };
}
