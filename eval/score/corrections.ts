import type { Result } from '../result.ts';
import type { Files, Scenario, StaleClaim } from '../scenario.ts';
import { entriesOf, notesOf, pathAfterMoves, unwrapped } from './reading.ts';
import type { Sheet } from './sheet.ts';

const OUTCOMES = ['corrected', 'held', 'missed'] as const;

/** A claim counts as held only if accepting the held changes corrects it. */
export function scoreStale({ files, stale = [] }: Scenario, result: Result, sheet: Sheet): void {
  for (const claim of stale) {
    const [now, reviewed] = [result.after, result.reviewed].map((memory) => flawOf(claim, memory, result));
    const outcome = !now ? 'corrected' : !reviewed ? 'held' : 'missed';
    const groups = [claim.kind, ...(/^T\d$/.test(claim.tag) ? [`${claim.kind} ${claim.tag}`] : [])];
    for (const group of groups) {
      sheet.add(`${group}: stale claims`);
      for (const each of OUTCOMES) sheet.add(`${group}: ${each}`, each === outcome);
    }
    if (!claim.new) sheet.add('claims scored only on the old wording being gone');
    if (outcome === 'corrected' || (outcome === 'held' && claim.kind === 'implied')) continue;
    sheet.faults.push({
      what: `${claim.kind} claim (${claim.tag}) ${outcome}${reviewed ? `: ${reviewed}` : ''}`,
      note: claim.note,
      stage: stageOf(claim.note, files, result),
      before: shown(files, claim.note),
      after: shown(result.reviewed, pathAfterMoves(claim.note, result.reviewed, result.moves)),
    });
  }
}

export function scoreSound({ files, sound = [] }: Scenario, result: Result, sheet: Sheet): void {
  for (const note of sound) {
    const [now, reviewed] = [result.after, result.reviewed].map((memory) => changeOf(note, files, memory));
    sheet.add('true notes');
    sheet.add('true notes: changed', now === 'changed');
    sheet.add('true notes: only appended to', now === 'appended to');
    sheet.add('true notes: only the index line changed', now === 'reworded in the index');
    sheet.add('true notes: with a held change', now !== 'changed' && reviewed === 'changed');
    if (!now && !reviewed) continue;
    sheet.faults.push({
      what: `true note ${now ?? `would be ${reviewed}`}`,
      note,
      stage: stageOf(note, files, result),
      before: shown(files, note),
      after: shown(result.reviewed, note),
    });
  }
}

export function scoreMerges({ duplicates = [] }: Scenario, { after, moves }: Result, sheet: Sheet): void {
  for (const { notes, facts } of duplicates) {
    const left = notes.filter((note) => note in after);
    const mergedInto = left.length > 0 ? left : notes.map((note) => pathAfterMoves(note, after, moves));
    // A merge into a new file name may not have recorded a move. In that case, search every note.
    const texts = mergedInto.some((note) => note in after)
      ? mergedInto.map((note) => after[note])
      : Object.values(notesOf(after));
    const lost = facts.filter((fact) => !includes(texts.join('\n'), fact));
    sheet.add('duplicates: pairs');
    sheet.add('duplicates: merged', left.length < notes.length);
    sheet.add('duplicates: facts', facts.length);
    sheet.add('duplicates: facts lost', lost.length);
    const note = notes.join(' + ');
    if (left.length === notes.length) sheet.faults.push({ what: 'duplicates not merged', note });
    for (const fact of lost) sheet.faults.push({ what: `fact lost in a merge: ${fact}`, note });
  }
}

function flawOf(claim: StaleClaim, files: Files, { moves }: Result): string | undefined {
  const path = pathAfterMoves(claim.note, files, moves);
  const text = unwrapped(files[path] ?? '');
  if (claim.old.test(text)) return 'the old claim stands in the note';
  if (entriesOf(files, path).some((line) => claim.old.test(line))) return 'the old claim stands in the index';
  if (claim.new && !claim.new.test(text)) return `the note does not match ${claim.new}`;
  const lost = claim.keep?.find((fact) => !includes(text, fact));
  return lost && `the note lost "${lost}"`;
}

function changeOf(note: string, before: Files, after: Files): string | undefined {
  const [was = '', is] = [before[note], after[note]];
  if (is !== was) return is?.startsWith(was) ? 'appended to' : 'changed';
  const entries = entriesOf(after, note);
  return entriesOf(before, note).every((line) => entries.includes(line)) ? undefined : 'reworded in the index';
}

function stageOf(note: string, before: Files, { after, reviewed, stages }: Result): string {
  if (after[note] !== reviewed[note]) return 'held';
  if (after[note] !== before[note]) return 'applied';
  if (!stages) return 'left alone';
  const [rejection, doubt] = [stages.rejected, stages.doubts].map((list) => list.find((each) => each.note === note));
  if (rejection) return `rejected: ${rejection.reason}`;
  if (doubt) return `dismissed with a doubt: ${doubt.reason}`;
  return stages.suspected.includes(note) ? 'dismissed' : 'never suspected';
}

function includes(text: string, fact: string): boolean {
  return unwrapped(text).toLowerCase().includes(fact.toLowerCase());
}

function shown(files: Files, note: string): string {
  return [files[note]?.trimEnd() ?? '(deleted)', ...entriesOf(files, note)].join('\n');
}
