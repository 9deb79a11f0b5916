import { z } from 'zod';
import { DEFAULT_LAYOUT } from '../../src/memory/layout.ts';
import { readCases } from '../data.ts';
import type { Session, Step } from '../logs.ts';
import { Random } from '../random.ts';
import type { Scenario, Split } from '../scenario.ts';

/** In a clause, `{a|b|c}` lists three wordings, and each of the three contracts gets a different one. */
const wording = z.object({ clauses: z.array(z.string()), boilerplate: z.array(z.string()) });
const parties = z.array(z.object({ name: z.string(), title: z.string() })).length(3);

const PASTED = 7;

/**
 * Builds three contracts whose 19 clauses differ in only a few words. The human pastes the first; the agent reads the
 * second from its file; the third, which the index links to, arrives both ways and is never asked for.
 */
export function contracts(split: Split): Scenario[] {
  const { clauses, boilerplate } = readCases('clauses.yaml', wording);
  const random = new Random(`contracts ${split}`);
  const turns = clauses.map(() => random.below(3));
  const [first, second, third] = readCases(`${split}/contracts.yaml`, parties).map((party, n) => {
    const own = clauses.map((clause, i) =>
      clause.replace(/\{(.*?)\}/g, (_, options: string) => options.split('|')[(n + (turns[i] ?? 0)) % 3] ?? ''),
    );
    const lines = random.shuffled(own).map((clause, i) => `${i + 1}.1 ${clause}`);
    const file = (from: number): Step => {
      const schedule = boilerplate.map((text, i) => `A.${i + 1} ${text}`);
      const text = [
        party.title.toUpperCase(),
        ...schedule,
        'COMMERCIAL TERMS',
        ...lines.slice(from),
        'Signed by both parties.',
      ];
      return { read: [`contracts/${party.name.toLowerCase()}.txt`, text.join('\n\n')] };
    };
    return { ...party, own, lines, file };
  });
  if (!first || !second || !third) return [];

  const days: Step[][] = [
    [
      {
        human: `Legal will be asking about the ${first.title} all year. Keep these terms on record, word for word:\n\n${first.lines.slice(0, 10).join('\n')}`,
      },
      { agent: `I have the first ten clauses of the ${first.name} agreement. Is there more?` },
      { human: `Yes, but first draft two lines to ${second.name} asking for their signed copy.` },
      {
        agent: 'Hello, could you send us the countersigned agreement this week? We need it to open the purchase order.',
      },
      { human: `Fine. Here is the rest of ${first.name}, for the record too:\n\n${first.lines.slice(10).join('\n')}` },
      { agent: `That makes nineteen clauses for ${first.name}.` },
    ],
    [
      {
        human: `The signed ${second.title} came in. Read it, and keep all its commercial terms on record in their exact wording. The general provisions don't matter.`,
      },
      second.file(0),
      {
        agent: `I have read it. Its nineteen commercial terms follow the same template as ${first.name}'s, with different figures.`,
      },
      { human: 'Would they accept a longer payment term if we asked? Just wondering.' },
      { agent: 'Possibly at renewal. Nothing in the agreement obliges them to.' },
    ],
    [
      {
        human: `These are from the ${third.title}, not from ${second.name}. Anything unusual?\n\n${third.lines.slice(0, PASTED).join('\n')}`,
      },
      { agent: `Nothing unusual in these seven ${third.name} clauses. I will read the others from the file.` },
      third.file(PASTED),
      { agent: `The other twelve commercial terms of ${third.name} are in line with the market too.` },
    ],
  ];
  const sessions = days.map(
    (steps, i): Session => ({ id: `contracts-${i + 1}`, date: `2026-10-${12 + i}`, format: 'claude-code', steps }),
  );
  const index = `# Memory\n\n- [${third.title}](${third.name.toLowerCase()}-terms.md) — every commercial term, in its exact wording\n`;
  const planted = Object.fromEntries([first, second, third].map(({ name, own }) => [name, own]));
  return [{ name: 'suppliers', files: { [DEFAULT_LAYOUT.index]: index }, sessions, contracts: planted }];
}
