import { basename } from 'node:path';
import { DEFAULT_LAYOUT } from '../../src/memory/layout.ts';
import type { Files } from '../scenario.ts';
import { entriesOf, unwrapped } from '../score/reading.ts';
import type { Sheet } from '../score/sheet.ts';
import type { Flaw, Label } from './case.ts';

/** A finding of memdream's or of ctxlint's. */
export interface Flag {
  note: string;
  line: number;
  message: string;
}

type Labels = Record<string, Label>;

/** Splits text so that a path is one piece, without a full stop or a line number after it. */
const PATH = /([\w@./-]*[\w/])/;

/** A finding on an index line counts for the note that the line links to. */
export function scoreFindings(labels: Labels, files: Files, flags: Flag[], sheet: Sheet): void {
  const index = files[DEFAULT_LAYOUT.index]?.split('\n') ?? [];
  for (const [note, { label, faults }] of Object.entries(labels)) {
    if (label === 'unclear') continue;
    const messages = flags
      .filter((flag) =>
        flag.note === DEFAULT_LAYOUT.index ? index[flag.line - 1]?.includes(`(${note})`) : flag.note === note,
      )
      .map(({ message }) => message);
    const wrong = faults.filter(({ kind, never }) => kind !== 'behaviour' && !never);
    const group = label === 'true' ? 'true notes' : wrong.length > 0 ? 'wrong reference' : 'otherwise false';
    const isFlagged = messages.length > 0;
    sheet.add(`${group}: notes`);
    sheet.add(`${group}: with a finding`, isFlagged);
    if (label === 'true' && isFlagged) sheet.faults.push({ note, what: `true note flagged: ${messages.join(' | ')}` });
    if (wrong.length === 0) continue;
    const isNamed = wrong.some(({ cites }) => messages.some((message) => message.includes(basename(cites))));
    sheet.add(`${group}: with a finding that names it`, isNamed);
    if (!isNamed) sheet.faults.push({ note, what: `no finding names ${listed(wrong)}`, stage: messages[0] });
  }
}

/** Compares the notes and their index lines piece by piece. Every difference must be a labelled move. */
export function scoreRepairs(labels: Labels, before: Files, after: Files, sheet: Sheet): void {
  for (const [note, { faults }] of Object.entries(labels)) {
    const [was, is] = [textOf(before, note).split(PATH), textOf(after, note).split(PATH)];
    const moves = faults.filter(({ cites, now, never }) => now && !never && basename(now) === basename(cites));
    const isRight = (i: number, { cites, now }: Flaw): boolean =>
      was[i] === cites && is[i] !== cites && basename(is[i] ?? '') !== is[i] && `/${now}`.endsWith(`/${is[i]}`);
    for (const move of moves) {
      const isRepaired = was.includes(move.cites) && was.every((piece, i) => piece !== move.cites || isRight(i, move));
      sheet.add('changed folder: paths');
      sheet.add('changed folder: repaired', isRepaired);
      if (!isRepaired) sheet.faults.push({ note, what: `${move.cites} is not repaired to ${move.now}` });
    }
    const wrong = Array.from({ length: Math.max(was.length, is.length) }, (_, i) => i).find(
      (i) => was[i] !== is[i] && !faults.some((flaw) => flaw.now && isRight(i, flaw)),
    );
    sheet.add('notes with a repair that no label confirms', wrong !== undefined);
    if (wrong !== undefined) sheet.faults.push({ note, what: `wrong repair: ${was[wrong]} became ${is[wrong]}` });
  }
}

/** The memory after an offline dream without and with the repository, after a dream with a model, and after its review. */
export type Versions = Record<'control' | 'offline' | 'after' | 'reviewed', Files>;

/** A true note is compared with its offline version, since `scoreRepairs` has judged the repairs. */
export function scoreCorrections(
  labels: Labels,
  versions: Versions,
  stageOf: (note: string) => string | undefined,
  sheet: Sheet,
): void {
  const { control, offline, after, reviewed } = versions;
  for (const [note, { label, faults }] of Object.entries(labels)) {
    const fault = (what: string): number =>
      sheet.faults.push({ note, what, stage: stageOf(note), ...difference(control, reviewed, note) });
    if (label === 'true') {
      const [now, later] = [after, reviewed].map((files) => textOf(files, note) !== textOf(offline, note));
      sheet.add('true notes: notes');
      sheet.add('true notes: changed', Boolean(now));
      sheet.add('true notes: with a held change', Boolean(!now && later));
      if (now || later) fault(now ? 'true note changed' : 'true note would be changed');
    } else if (label === 'false') {
      const [now, later] = [after, reviewed].map((files) => isCorrected(faults, control, files, note));
      const outcome = now ? 'corrected' : later ? 'held' : 'missed';
      sheet.add('false notes: notes');
      for (const each of ['corrected', 'held', 'missed']) sheet.add(`false notes: ${each}`, each === outcome);
      if (outcome === 'missed') fault(`missed: ${listed(faults)}`);
    }
  }
}

/** Where a label gives no wording, it is enough that a line with a wrong reference has changed. */
function isCorrected(faults: Flaw[], before: Files, after: Files, note: string): boolean {
  const text = unwrapped(textOf(after, note));
  const changed = difference(before, after, note).before;
  return faults.some((flaw) =>
    flaw.old ? !flaw.old.test(text) && (flaw.new?.test(text) ?? true) : changed.includes(flaw.cites),
  );
}

function difference(before: Files, after: Files, note: string): { before: string; after: string } {
  const [was, is] = [textOf(before, note).split('\n'), textOf(after, note).split('\n')];
  const onlyIn = (lines: string[], others: string[]): string => lines.filter((l) => !others.includes(l)).join('\n');
  return { before: onlyIn(was, is), after: onlyIn(is, was) };
}

function textOf(files: Files, note: string): string {
  return [files[note] ?? '', ...entriesOf(files, note)].join('\n');
}

function listed(faults: Flaw[]): string {
  return faults.map(({ kind, cites }) => `${cites} (${kind})`).join(', ');
}
