import type { RepoFacts } from '../../evidence/repo/facts.ts';
import { claimKeys } from '../../memory/claims.ts';
import { type Subject, subjectsOf } from '../../memory/subjects.ts';
import type { CodeCheck } from '../../state/code-checks.ts';
import { exposure } from '../../state/ledger.ts';
import type { State } from '../../state/state.ts';
import { compareText, earliest } from '../../text/lists.ts';
import { count } from '../../text/wording.ts';
import { datesIn } from '../correct/pass.ts';
import type { PassContext } from '../pass.ts';
import type { Plan } from '../plan.ts';
import { Citations, type Cited, changedSince, checkOf, covers, ownText, sectionOf, withEntries } from './cited.ts';

export interface DueSubject {
  subject: Subject;
  cited: Cited;
  /** The text before this dream's changes, which comes back if they are held or undone. */
  earlierText: string;
}

/** The subjects to read against the code: those with dead references, then those most changed and most read. */
export function dueSubjects(context: PassContext, repo: RepoFacts): DueSubject[] {
  const { state, plan } = context;
  const citations = new Citations(repo, state);
  const originals = new Map(subjectsOf(plan.original).map((subject) => [subject.id, subject]));
  // A note has one writer at a time, and what was said in a session is newer than what was committed.
  const queued = new Set(state.suspects.map((suspect) => suspect.subject));
  const due = subjectsOf(plan.folder).flatMap((subject) => {
    const original = originals.get(subject.id);
    if (!original || queued.has(subject.id)) return [];
    const cited = withRepaired(citations.ofSubject(subject), citations.ofSubject(original));
    const check = checkOf(state, subject);
    const isCurrent = check && covers(check, ownText(subject), cited) && changedSince(check, cited, repo).length === 0;
    if (isCurrent || cited.dead.length + cited.files.length === 0) return [];

    const since = check?.commit.time ?? earliest(datesIn(context, subject).datesOf(subject.text)) ?? '';
    const changes = cited.files.flatMap((path) => repo.files[path]?.changes ?? []).filter((time) => time > since);
    const risk = (1 + changes.length) * exposure(state.ledger[subject.file.path]);
    return { subject, cited, earlierText: withEntries(original), risk };
  });
  const isSuspect = ({ cited }: DueSubject): number => Number(cited.dead.length > 0);
  return due.sort((a, b) => isSuspect(b) - isSuspect(a) || b.risk - a.risk || compareText(a.subject.id, b.subject.id));
}

/** The snapshot knows a path that this dream has repaired only by its old name. */
function withRepaired(cited: Cited, original: Cited): Cited {
  const paths = [...new Set([...original.paths, ...cited.paths])];
  return { ...cited, paths, files: [...new Set([...paths, ...cited.files])] };
}

export function keepCheck({ ledger }: State, subject: Subject, check: CodeCheck): void {
  const record = ledger[subject.file.path];
  if (record) record.code = { ...record.code, [sectionOf(subject)]: check };
}

/**
 * Call this at the end of a dream that left nothing due. What the dream itself wrote is not read against the code until
 * that code changes, so that a second dream asks nothing. The checks of index sections that are gone are dropped.
 */
export function closeChecks(state: State, plan: Plan, { head }: RepoFacts): void {
  const subjects = subjectsOf(plan.folder);
  const earlier = new Map(subjectsOf(plan.original).map((subject) => [subject.id, ownText(subject)]));
  const written = new Set(plan.files.map(({ path }) => path));
  const commit = { hash: head.hash, time: head.time };
  for (const subject of subjects) {
    const isRewritten = written.has(subject.file.path) && earlier.get(subject.id) !== ownText(subject);
    if (!isRewritten || checkOf(state, subject)) continue;
    const lines = claimKeys(ownText(subject)).join('');
    keepCheck(state, subject, { commit, lines, files: {}, shown: '', judged: [], history: [], wrong: [] });
  }
  const ids = new Set(subjects.map(({ id }) => id));
  for (const { path } of plan.folder.indexFiles) {
    const checks = state.ledger[path]?.code ?? {};
    for (const section of Object.keys(checks)) if (!ids.has(path + section)) delete checks[section];
  }
}

/** Says, once for a namespace, what naming its repository would add. */
export function offerCode(context: PassContext, repo: RepoFacts): void {
  const due = context.state.toldOfCode ? 0 : dueSubjects(context, repo).length;
  if (due === 0) return;
  context.state.toldOfCode = true;
  const message = `No code was sent to the model. Name this repository, with --repo or the repo setting, and a dream also reads ${count(due, 'note')} against redacted excerpts of the code, to correct or verify them. Add --estimate to see the cost first.`;
  context.warnings.push({ rule: 'repo-not-named', file: repo.root, message });
}
