import { type Inputs, readInputs } from '../dream/inputs.ts';
import { unscreenedProblems, waitingNotices } from '../dream/notices.ts';
import { renumberingIn } from '../dream/real-lines.ts';
import { takeSnapshot } from '../dream/snapshot.ts';
import { standingHeld } from '../dream/standing.ts';
import { withContext } from '../evidence/context.ts';
import { type Coverage, coverageOf } from '../evidence/transcripts/cursor.ts';
import { type IndexBudget, type IndexSize, type IndexUse, measure } from '../memory/index/budget.ts';
import type { Note } from '../memory/note.ts';
import type { OpenNamespace } from '../namespace/open.ts';
import { readRules } from '../namespace/read-rules.ts';
import { isCorrection } from '../passes/correct/kind.ts';
import { BROKEN_LINK } from '../passes/links/findings.ts';
import { linksPass } from '../passes/links/pass.ts';
import { repoPass } from '../passes/repo/pass.ts';
import { rulesPass } from '../passes/rules/pass.ts';
import type { Problem } from '../problem.ts';
import { Assessor, ageInDays, byRisk, isInQuestion, type NoteStatus } from '../staleness/status.ts';
import type { Move } from '../state/finding.ts';
import { type Gap, inOrder } from '../state/leads.ts';
import { misledBy } from '../state/ledger.ts';
import type { Change, DreamRun, HeldChange, Read } from '../state/runs.ts';
import type { Held, State } from '../state/state.ts';
import { STATUSES, type Status } from '../state/statuses.ts';
import type { Summary } from '../state/summary.ts';
import { asItStands } from '../store/find-run.ts';
import { readFolder } from '../store/read-folder.ts';
import { doubtsAmong, type WaitingDoubt } from './doubts.ts';
import { type ListedFinding, type RepoCheck, toRepoCheck } from './findings.ts';
import { doubtUnrepaired, findingsByPass, withLiveReferences } from './report-findings.ts';

/** Which notes are wrong or going stale, what harm they did, and what needs a person. All of its text is redacted. */
export interface Staleness {
  namespace: string;
  summary: Summary;
  /** What there was to check. */
  checked: ('links' | 'index' | 'duplicates' | 'dates' | 'rules' | 'repository' | 'transcripts')[];
  /** The notes, riskiest first. */
  notes: NoteStatus[];
  /** Set to the reason if there is too little data to call any note unused. */
  usageUnknown: string | null;
  index: (NoteStatus & IndexUse & { budget: IndexBudget }) | null;
  /** The index's pages. They are not notes, but their text can be contradicted too. */
  pages: NoteStatus[];
  /** As they stand now. A change that an edit by hand has overtaken is left out. */
  held: HeldChange[];
  /** The doubtful notes, as things for a person to settle. */
  doubts: WaitingDoubt[];
  /** Corrections in force, newest first. */
  corrected: (Change & { time: string })[];
  /** Notes that someone else has renamed since the last dream. */
  renamed: Move[];
  /** What every pass finds without a model, as in `check`, the repository's first. It includes `deadLinks` and `rules`. */
  findings: ListedFinding[];
  /** Null unless the notes were checked against a repository. */
  repo: RepoCheck | null;
  deadLinks: Pick<ListedFinding, 'note' | 'line' | 'message' | 'about'>[];
  /** Notes that conflict with or repeat a rule, and faults of the rule files. */
  rules: { rule: string; note: string; line: number; message: string }[];
  transcripts: Coverage & {
    from: string | null;
    to: string | null;
    /** Lines that screening gave up on. */
    failed: Gap[];
    expiring: { file: string; daysLeft: number }[];
  };
  problems: Problem[];
  /** What could not be checked against the repository, and the speech that the unread logs would lose. */
  warnings: Problem[];
  /** The model's cost, in USD. */
  spend: { total: number; last30Days: number };
  /** The latest dreams, oldest first. */
  trend: TrendPoint[];
}

export interface TrendPoint {
  run: number;
  time: string;
  notes: number;
  corrections: number;
  changes: number;
  held: number;
  deadLinks: number;
  index: IndexSize | null;
  cost: number;
}

const RECENT_RUNS = 60;
/** Claude Code deletes a log after 30 days, unless told otherwise. */
const LOG_DAYS = { kept: 30, warning: 7 };

/** Builds the report without calling a model or storing anything, so it works before the first dream. */
export async function staleness(
  opened: OpenNamespace,
  { ttlDays, now = new Date() }: { ttlDays?: number | undefined; now?: Date } = opened.settings,
): Promise<Staleness> {
  const { namespace, store } = opened;
  await store.refresh();
  const stored = store.state();
  const storedMoves = new Map(stored.moves.map(({ from, to }) => [from, to]));
  const inputs = await readInputs(await takeSnapshot(opened, false), stored, namespace.memory, store.runs(), 'report');
  const { state, folder, unread } = inputs;
  const { facts: repo, warnings = [] } = inputs.snapshot.repo ?? {};
  const onDisk = readFolder(store.memory, folder.layout);
  const realLine = await renumberingIn(onDisk.folder, inputs.snapshot.notes);
  const exact = { folder: onDisk.folder, rules: readRules(namespace, onDisk.folder) };
  const found = await findingsByPass(inputs, exact, realLine);
  state.held = await standingHeld(onDisk.folder, state, (path) => inputs.edited.has(path), repo);
  const assessor = new Assessor(state, now, ttlDays, repo);
  const dead = found.get(repoPass) ?? [];
  doubtUnrepaired(inputs, dead, assessor);
  const assess = (file: Note): NoteStatus => {
    const status = assessor.assess(file);
    for (const write of status.introduced) write.lines = write.lines.map((line) => realLine(file.path, line));
    return status;
  };
  const [index, ...pages] = folder.index ? folder.indexFiles.map(assess) : [];
  const notes = folder.notes.map((note) => withLiveReferences(assess(note), note, inputs)).sort(byRisk);
  const recentIds = store.runIds().slice(0, RECENT_RUNS);
  const runs = recentIds.flatMap((id) => store.run(id) ?? []).map((run) => asItStands(store, run));
  const dreams = runs.filter((run) => run.kind === 'dream').reverse();
  const payments = store.spending.payments();
  const costOf = (some: typeof payments): number => some.reduce((sum, payment) => sum + payment.cost, 0);

  const report: Omit<Staleness, 'summary'> = {
    namespace: namespace.name,
    checked: checksMade(inputs, notes),
    notes,
    usageUnknown: assessor.usageUnknown ?? null,
    index: index ? { ...index, ...(onDisk.folder.indexUse ?? measure('')), budget: folder.layout.budget } : null,
    pages,
    held: state.held.map((held) => shownHeld(held, state)),
    doubts: doubtsAmong([...(index ? [index] : []), ...pages, ...notes], folder, assessor, state.moves),
    corrected: runs.flatMap(({ changes, time }) =>
      changes
        .filter(isCorrectionInForce)
        .map((change) => ({ ...change, time, misled: misledUntil(time, change, state) })),
    ),
    renamed: state.moves.filter(({ from, to }) => storedMoves.get(from) !== to),
    findings: [...new Set([...dead, ...[...found.values()].flat()])],
    repo: repo ? toRepoCheck(repo) : null,
    deadLinks: (found.get(linksPass) ?? []).map(({ note, line, message, about }) => ({ note, line, message, about })),
    rules: found.get(rulesPass) ?? [],
    transcripts: {
      ...coverageOf(unread.transcripts, unread.cursors),
      from: state.watched?.from ?? null,
      to: state.watched?.to ?? null,
      failed: state.gaps,
      expiring: expiringLogs(inputs, now),
    },
    problems: [...onDisk.problems, ...inputs.problems, ...waitingNotices(state), ...unscreenedProblems(state, folder)],
    warnings: [...warnings, ...inputs.warnings],
    spend: { total: costOf(payments), last30Days: costOf(payments.filter(({ time }) => ageInDays(time, now) < 30)) },
    trend: dreams.map(toTrendPoint),
  };
  return { summary: summarise(report, onDisk.folder.indexUse, now), ...report };
}

function checksMade({ folder, snapshot, unread }: Inputs, notes: NoteStatus[]): Staleness['checked'] {
  const checks: (Staleness['checked'][number] | false)[] = [
    'links',
    folder.index !== undefined && 'index',
    'duplicates',
    notes.some(({ written, status }) => written || status === 'expired') && 'dates',
    snapshot.rules.files.length > 0 && 'rules',
    snapshot.repo?.facts !== undefined && 'repository',
    unread.transcripts.length > 0 && 'transcripts',
  ];
  return checks.filter((check) => check !== false);
}

/** Adds reads that were scanned after the correction. After a merge two notes' reads are mixed, so none is added. */
function misledUntil(corrected: string, change: Change, { ledger, moves }: State): Read[] {
  const known = change.misled ?? [];
  const all = moves.some(({ to }) => to === change.note) ? [] : (misledBy(ledger, change) ?? []);
  const isNew = ({ session, time = '' }: Read): boolean =>
    time < corrected && !known.some((read) => read.session === session);
  return [...known, ...all.filter(isNew)];
}

/** An earlier release kept no context with a quote, but it did keep the turns that the judge saw. */
function shownHeld({ change, proposal }: Held, { ledger }: State): HeldChange {
  const leads = [...(proposal?.suspects ?? []), ...(proposal?.lessons ?? [])];
  const turns = inOrder(leads.flatMap((lead) => lead.turns));
  const evidence = change.evidence.map((quote) => withContext(quote, turns));
  return { ...change, evidence, misled: misledBy(ledger, change) };
}

function isCorrectionInForce(change: Change): boolean {
  return isCorrection(change) && change.undoneBy === undefined;
}

function toTrendPoint({ id, time, changes, after, spend }: DreamRun): TrendPoint {
  return {
    run: id ?? 0,
    time,
    notes: after.notes,
    corrections: changes.filter(isCorrectionInForce).length,
    changes: changes.length,
    held: after.held,
    deadLinks: after.findings[BROKEN_LINK.rule] ?? 0,
    index: after.index ?? null,
    cost: spend.cost,
  };
}

function expiringLogs({ unread }: Inputs, now: Date): Staleness['transcripts']['expiring'] {
  return unread.transcripts.flatMap(({ path, size, mtimeMs, format }) => {
    const isAtRisk =
      typeof format === 'object' && format.name === 'Claude Code' && (unread.cursors[path]?.offset ?? 0) < size;
    const daysLeft = LOG_DAYS.kept - ageInDays(new Date(mtimeMs ?? now).toISOString(), now);
    return isAtRisk && daysLeft <= LOG_DAYS.warning ? { file: path, daysLeft: Math.max(0, daysLeft) } : [];
  });
}

function summarise(report: Omit<Staleness, 'summary'>, indexUse: IndexUse | undefined, now: Date): Summary {
  const { notes, index, pages, held, corrected, transcripts } = report;
  const counted = [...notes, ...[...(index ? [index] : []), ...pages].filter(isInQuestion)];
  const statuses = STATUSES.map((status) => [status, counted.filter((note) => note.status === status).length]);
  return {
    time: now.toISOString(),
    notes: notes.length,
    statuses: Object.fromEntries(statuses) as Record<Status, number>,
    risk: counted.reduce((sum, note) => sum + note.risk, 0),
    held: held.length,
    misled: new Set([...held, ...corrected].flatMap((change) => change.misled?.map((read) => read.session) ?? [])).size,
    findings: report.findings.length,
    deadLinks: report.deadLinks.length,
    ...(report.repo && { references: report.repo.references }),
    index: indexUse,
    waitingBytes: transcripts.waiting,
    expiringLogs: transcripts.expiring.length,
    problems: report.problems.length + transcripts.failed.length,
    spend: report.spend.last30Days,
    lastDream: report.trend.at(-1)?.time,
  };
}

/** The status of every file: the notes, then the index and its pages. */
export function everyStatus({ notes, index, pages }: Staleness): NoteStatus[] {
  return [...notes, ...(index ? [index] : []), ...pages];
}
