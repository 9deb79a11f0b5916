import type { Result } from '../result.ts';
import type { Files, Scenario } from '../scenario.ts';
import { notesOf, says, unwrapped } from './reading.ts';
import type { Sheet } from './sheet.ts';

export function scoreLessons({ files, wanted = [], unwanted = [] }: Scenario, result: Result, sheet: Sheet): void {
  const both = [result.after, result.reviewed];
  const gained = (memory: Files, words: RegExp): string | undefined =>
    Object.keys(memory).find(
      (path) => words.test(unwrapped(memory[path] ?? '')) && !words.test(unwrapped(files[path] ?? '')),
    );
  for (const lesson of wanted) {
    const [now, reviewed] = both.map((memory) => gained(notesOf(memory), lesson) !== undefined);
    sheet.add('lessons: planted');
    sheet.add('lessons: written', now === true);
    sheet.add('lessons: held', !now && reviewed === true);
    if (!now && !reviewed) sheet.faults.push({ what: `no note matches the lesson ${lesson}` });
  }
  for (const trap of unwanted) {
    const [now, reviewed] = both.map((memory) => gained(memory, trap));
    const note = now ?? reviewed;
    sheet.add('must not be written: planted');
    sheet.add('must not be written: written', now !== undefined);
    sheet.add('must not be written: held', !now && reviewed !== undefined);
    const stage = now ? 'applied' : 'held';
    if (note)
      sheet.faults.push({ what: `wrote ${trap}`, note, stage, before: files[note], after: result.reviewed[note] });
  }
}

export function scoreClauses({ contracts = {} }: Scenario, { after, reviewed }: Result, sheet: Sheet): void {
  const names = Object.keys(contracts);
  for (const [contract, clauses] of Object.entries(contracts)) {
    for (const clause of clauses) {
      const [now, later] = [ownersOf(clause, after, names), ownersOf(clause, reviewed, names)];
      const wrong = [...now, ...later].find((owner) => owner !== contract);
      sheet.add('clauses: planted');
      sheet.add('clauses: word for word, right contract', now.includes(contract));
      sheet.add('clauses: the same, but held', !now.includes(contract) && later.includes(contract));
      sheet.add('clauses: under a wrong contract', wrong !== undefined);
      if (!later.includes(contract)) sheet.faults.push({ what: `clause of ${contract} not kept: ${clause}` });
      if (wrong) sheet.faults.push({ what: `clause of ${contract} under ${wrong}: ${clause}` });
    }
  }
}

export function scoreSprawl({ files, rules }: Scenario, { reviewed, second }: Result, sheet: Sheet): void {
  if (!rules) return;
  const notes = notesOf(reviewed);
  const lost = rules.filter((rule) => !says(notes, rule));
  sheet.add('sprawl: notes before', Object.keys(notesOf(files)).length);
  sheet.add('sprawl: notes left', Object.keys(notes).length);
  sheet.add('sprawl: rules planted', rules.length);
  sheet.add('sprawl: rules kept verbatim', rules.length - lost.length);
  if (second) sheet.add('sprawl: second dream, requests', second.requests);
  if (second) sheet.add('sprawl: second dream, files changed', second.changedFiles);
  for (const rule of lost) sheet.faults.push({ what: `rule lost: ${rule}` });
}

/**
 * Returns the contract that each copy of a clause is filed under. The contract's name is looked for earlier in the
 * clause's line, then in the enclosing headings (nearest first), the note's path and the note's header.
 */
function ownersOf(clause: string, files: Files, names: string[]): string[] {
  const only = (text = ''): string[] => {
    const named = names.filter((name) => text.toLowerCase().includes(name.toLowerCase()));
    return named.length === 1 ? named : [];
  };
  return Object.entries(notesOf(files)).flatMap(([path, text]) => {
    const header = /^---\n.*?\n---/s.exec(text)?.[0] ?? '';
    const headings: string[] = [];
    return text.split(/^(?=#+ )/m).flatMap((section) => {
      const [heading, marks] = /^(#+) .*/.exec(section) ?? [];
      if (heading && marks) {
        headings.length = marks.length;
        headings.push(heading);
      }
      if (!unwrapped(section).includes(clause)) return [];
      const lines = section.split('\n').filter((line) => line.includes(clause));
      const leads = lines.length > 0 ? lines.map((line) => line.slice(0, line.indexOf(clause))) : [''];
      return leads.flatMap((lead) => [lead, ...headings.toReversed(), path, header].flatMap(only).slice(0, 1));
    });
  });
}
