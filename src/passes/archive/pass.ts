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

export const ARCHIVE = defineKind('archive', { title: 'Archived', archivesNote: true });

/** Moves to the archive the notes that the `retention` setting names. */
export const archivePass: Pass = { kinds: [ARCHIVE], repair: archiveNotes };

function* archiveNotes({ plan, state, repo, dream }: RepairContext): Generator<Fixable> {
  if (!dream?.settings.retention || dream.settings.apply === 'none') return;
  const { expired, unreadDays } = dream.settings.retention;
  const now = new Date();
  // A transcript that has not been screened may verify a note that would otherwise expire.
  const ttlDays = dream.isDone(screenPass) ? dream.settings.ttlDays : undefined;
  const assessor = new Assessor(state, now, ttlDays);
  // What the repository shows can keep a note, but is never the reason to archive one.
  const withRepo = new Assessor(state, now, ttlDays, repo);
  const firstRunTime = dream.firstRunTime();
  const knowsUsage = unreadDays !== undefined && assessor.whyUsageIsUnknown(unreadDays) === undefined;
  const changed = new Set(plan.applied.map(({ finding }) => finding.note));

  const reasonToArchive = (note: Note): string | undefined => {
    const status = assessor.assess(note);
    const hasChanged = changed.has(note.path) || state.ledger[note.path]?.hash !== shortDigest(note.text);
    if (note.pinned || isInQuestion(status) || hasChanged || state.ledger[note.path]?.unscreened) return undefined;
    const reported = withRepo.assess(note);
    if (expired && status.status === 'expired' && reported.status === 'expired') return status.reason;
    const logged = status.writtenFrom === 'log' ? status.written : null;
    // A note of unknown age is at least as old as the first run.
    const known =
      latest([status.lastRead, logged, status.lastVerified].map((time) => time ?? undefined)) ?? firstRunTime;
    const since = known && latest([known, reported.written ?? undefined]);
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
