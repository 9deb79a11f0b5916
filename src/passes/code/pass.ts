import { relative } from 'node:path';
import { type Evidence, isFromRepo, trustOf } from '../../evidence/evidence.ts';
import { Code } from '../../evidence/repo/code.ts';
import type { RepoFacts } from '../../evidence/repo/facts.ts';
import { GitError } from '../../evidence/repo/git.ts';
import { claimKeys } from '../../memory/claims.ts';
import { keyOf } from '../../memory/references.ts';
import type { Answer } from '../../model/model.ts';
import type { CodeCheck } from '../../state/code-checks.ts';
import { shortDigest } from '../../text/digest.ts';
import { chunks } from '../../text/lists.ts';
import { count } from '../../text/wording.ts';
import { datesIn, MAX_FAILURES, proposeCorrections, withdraw } from '../correct/pass.ts';
import type { Pass, PassContext, PassResult } from '../pass.ts';
import { identity } from '../plan.ts';
import { checkOf, covers, ownText, withEntries } from './cited.ts';
import { type DueSubject, dueSubjects, keepCheck } from './due.ts';
import { type CodeJudgement, judgeByCode } from './judge.ts';
import { materialFor } from './material.ts';

/** Code is read for this many notes at a time, so that little is read in vain when the cap is reached. */
const NOTES_AT_ONCE = 24;

/** Reads the notes against the code that they cite. Nothing is sent unless the user has named the repository. */
export const codePass: Pass = { kinds: [], run: readAgainstCode };

async function readAgainstCode(context: PassContext): Promise<PassResult> {
  const { repo } = context;
  if (!repo?.isNamed) return 'done';
  const due = dueSubjects(context, repo);
  if (due.length === 0) return 'done';
  context.progress(`Reading ${count(due.length, 'note')} against the code`);
  try {
    const left = await judgeAll(context, repo, due);
    if (left === 0) return 'done';
    const message = `${count(left, 'note is', 'notes are')} still to be read against the code. The next dream with a model goes on with them.`;
    context.warnings.push({ rule: 'code-due', file: repo.root, message });
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    const message = `Its code could not be read: ${error.message}. The notes stay due; run again.`;
    context.problems.push({ rule: 'code-unread', file: repo.root, message });
  }
  return 'unfinished';
}

/** Returns the number of subjects that stay due. */
async function judgeAll(context: PassContext, repo: RepoFacts, due: DueSubject[]): Promise<number> {
  const code = await Code.open(repo, memoryTest(context, repo));
  let left = due.length;
  for (const round of chunks(due, NOTES_AT_ONCE)) {
    const materials: Evidence[][] = [];
    for (const { subject, cited } of round)
      materials.push(await materialFor(withEntries(subject), cited, code, repo.head));
    const readings = await Promise.all(round.map((each, i) => read(context, repo, code, each, materials[i] ?? [])));
    // Results are recorded in order, whichever reply came first, because they are part of later requests.
    for (const reading of readings) if (record(context, reading)) left--;
    if (!context.model.deferred && readings.some(({ answer }) => answer?.kind === 'waiting')) break;
  }
  return left;
}

/** The notes are no evidence for themselves: neither in their own folder, nor in a tracked copy of it. */
function memoryTest({ plan, unread }: PassContext, { root }: RepoFacts): (path: string) => boolean {
  const folder = relative(root, unread.memoryFolder).replaceAll('\\', '/');
  const notes = new Set(plan.original.files.map(({ path }) => path));
  return (path) =>
    (folder !== '' && path.startsWith(`${folder}/`)) ||
    path.split('/').some((_, i, parts) => notes.has(parts.slice(i).join('/')));
}

interface Reading extends DueSubject {
  check: CodeCheck;
  /** Missing if there was nothing new to ask about. */
  answer?: Answer<CodeJudgement>;
}

async function read(
  context: PassContext,
  repo: RepoFacts,
  code: Code,
  due: DueSubject,
  passages: Evidence[],
): Promise<Reading> {
  const { subject, cited, earlierText } = due;
  const blobOf = (path: string): string => code.files.get(path) ?? repo.files[path]?.blob ?? '';
  const basis = {
    commit: { hash: repo.head.hash, time: repo.head.time },
    files: Object.fromEntries(cited.files.map((path) => [path, blobOf(path)])),
    shown: shortDigest(JSON.stringify(passages.map(({ file, text }) => [file, text]))),
  };
  const last = checkOf(context.state, subject);
  if (last?.shown === basis.shown && covers(last, ownText(subject), cited))
    return { ...due, check: { ...last, ...basis } };

  const lines = claimKeys(`${earlierText}\n${withEntries(subject)}`).join('');
  const check = { ...basis, lines, judged: cited.dead.map(keyOf), history: [], wrong: [] };
  if (!passages.some((passage) => trustOf(passage) === 'observed')) return { ...due, check };
  const input = { subject, leads: [], passages, ...datesIn(context, subject) };
  return { ...due, check, answer: await judgeByCode(input, cited.dead, context.model) };
}

/** Returns false if the subject stays due. */
function record(context: PassContext, { subject, check, answer }: Reading): boolean {
  const { state, plan, proposals } = context;
  const { path } = subject.file;
  if (answer?.kind === 'waiting') return false;
  if (answer?.kind === 'failed') {
    const failures = (checkOf(state, subject)?.failures ?? 0) + 1;
    if (failures < MAX_FAILURES) {
      keepCheck(state, subject, { ...check, lines: '', failures });
      const message = `Not read against the code: ${answer.reason}. It stays due; run again.`;
      context.problems.push({ rule: 'judge-failed', file: path, message });
      return false;
    }
    check.doubt = `It could not be read against the code: ${answer.reason}.`;
  }
  keepCheck(state, subject, check);
  if (answer?.kind === 'answered') {
    const { findings, history, support, doubt } = answer.value;
    const own = new Set(claimKeys(withEntries(subject)));
    const superseded = proposals.filter(
      ({ finding }) =>
        finding.note === path &&
        finding.evidence.some(isFromRepo) &&
        finding.fix.claims?.some((key) => own.has(key)) &&
        plan.held.has(identity(finding)),
    );
    withdraw(context, superseded);
    const wrong = findings.flatMap(({ fix }) => fix.claims ?? []);
    Object.assign(check, { history, doubt, wrong, verified: support });
    proposeCorrections(context, path, answer.value, []);
  }
  if (check.doubt) context.doubts.push({ note: subject.id, reason: check.doubt });
  return true;
}
