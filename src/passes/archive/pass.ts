import type { Edit } from '../../memory/edits.ts';
import { entriesByNote } from '../../memory/index/entries.ts';
import { removeEntries } from '../../memory/index/remove.ts';
import type { Note } from '../../memory/note.ts';
import { Assessor, ageInDays, isInQuestion } from '../../staleness/status.ts';
import type { Fix, Fixable } from '../../state/finding.ts';
import { shortDigest } from '../../text/digest.ts';
import { latest } from '../../text/lists.ts';
import { defineKind } from '../kind.ts';
import type { Pass, RepairContext } from '../pass.ts';
import { screenPass } from '../screen/pass.ts';

const ARCHIVE = defineKind('archive', { title: 'Archived', archivesNote: true });

/** Moves to the archive the notes that the `retention` setting names. */
export const archivePass: Pass = { kinds: [ARCHIVE], repair: archiveNotes };

function* archiveNotes({ plan, state, dream }: RepairContext): Generator<Fixable> {
  if (!dream?.settings.retention || dream.settings.apply === 'none') return;
  const { expired, unreadDays } = dream.settings.retention;
  const now = new Date();
  // A transcript that has not been screened may verify a note that would otherwise expire.
  const assessor = new Assessor(state, now, dream.isDone(screenPass) ? dream.settings.ttlDays : undefined);
  const firstRunTime = dream.firstRunTime();
  const knowsUsage = unreadDays !== undefined && assessor.whyUsageIsUnknown(unreadDays) === undefined;
  const changed = new Set(plan.applied.map(({ finding }) => finding.note));

  const reasonToArchive = (note: Note): string | undefined => {
    const status = assessor.assess(note);
    const hasChanged = changed.has(note.path) || state.ledger[note.path]?.hash !== shortDigest(note.text);
    if (note.pinned || isInQuestion(status) || hasChanged || state.ledger[note.path]?.unscreened) return undefined;
    if (expired && status.status === 'expired') return status.reason;
    // A note of unknown age is at least as old as the first run.
    const since =
      latest([status.lastRead, status.written, status.lastVerified].map((time) => time ?? undefined)) ?? firstRunTime;
    // The index line of a `user` or `feedback` note guides the agent even if the note is never opened.
    if (!knowsUsage || note.personal || !since || ageInDays(since, now) < unreadDays) return undefined;
    return `It has not been read, written or verified since ${since.slice(0, 10)}.`;
  };

  for (const note of plan.folder.notes) {
    const reason = reasonToArchive(note);
    if (reason === undefined) continue;
    const { path, text } = note;
    const entries = (entriesByNote(plan.folder).get(path) ?? []).filter(({ plain }) => plain);
    const edits: Edit[] = [...removeEntries(plan.folder, entries), { op: 'delete', path, text }];
    const fix: Fix = { edits, level: 'structure', keys: [`archive:${path}`] };
    yield { rule: ARCHIVE.rule, note: path, line: 1, message: `Moved to the archive. ${reason}`, evidence: [], fix };
  }
}
