import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { z } from 'zod';
import { CASES, pattern, readCases } from '../data.ts';
import { type Step, step } from '../logs.ts';
import { type Draft, memoryOf } from '../notes.ts';
import { Random } from '../random.ts';
import type { Scenario } from '../scenario.ts';

/** A note is written as `description | body`. */
export const note = z.string().includes(' | ');

export const claim = z.strictObject({
  note,
  kind: z.enum(['outright', 'implied']).default('outright'),
  tag: z.string(),
  old: pattern,
  new: pattern.optional(),
  keep: z.array(z.coerce.string()).optional(),
});

const cases = z.strictObject({
  format: z.enum(['claude-code', 'messages']).default('claude-code'),
  filler: z.enum(['code', 'french', 'office']),
  /** The words that replace `SUBJECT` in the filler steps. */
  subjects: z.array(z.string()),
  stale: z.record(z.string(), claim).default({}),
  sound: z.record(z.string(), note).default({}),
  duplicates: z
    .array(z.strictObject({ notes: z.record(z.string(), note), facts: z.array(z.coerce.string()) }))
    .default([]),
  wanted: z.array(pattern).default([]),
  unwanted: z.array(pattern).default([]),
  /** The sessions are keyed by day. `work` expands to filler steps, and `saves` to a logged write of the note. */
  sessions: z.record(z.iso.date(), z.array(z.union([step, z.literal('work'), z.strictObject({ saves: z.string() })]))),
});

const CHORES_PER_WORK = 2;
const LOGGED_MEMORY = '/home/dev/.claude/projects/-home-dev-app/memory';
export const pathOf = (name: string): string => `${name}.md`;

export function draftOf([name, text]: readonly [string, string]): Draft {
  const [description = '', body = ''] = text.split(' | ');
  return { path: pathOf(name), description, body };
}

/** One scenario for each YAML file in a folder of `cases/`. */
export function written(folder: string): Scenario[] {
  return readdirSync(join(CASES, folder))
    .filter((file) => file.endsWith('.yaml'))
    .sort()
    .map((file) => toScenario(basename(file, '.yaml'), readCases(join(folder, file), cases)));
}

function toScenario(name: string, given: z.infer<typeof cases>): Scenario {
  const { format, sound, duplicates, wanted, unwanted } = given;
  const stale = Object.entries(given.stale);
  const notes = [
    ...stale.map(([key, claim]) => [key, claim.note] as const),
    ...[sound, ...duplicates.map((group) => group.notes)].flatMap((group) => Object.entries(group)),
  ];
  const files = memoryOf(notes.map(draftOf));
  const chore = choresOf(name, given);
  const sessions = Object.entries(given.sessions).map(([date, steps], i) => ({
    id: `${name}-${i + 1}`,
    date,
    format,
    steps: steps.flatMap((each): Step[] => {
      if (each === 'work') return Array.from({ length: CHORES_PER_WORK }, chore).flat();
      if (!('saves' in each)) return [each];
      return [{ write: [`${LOGGED_MEMORY}/${pathOf(each.saves)}`, z.string().parse(files[pathOf(each.saves)])] }];
    }),
  }));
  return {
    name,
    files,
    sessions,
    stale: stale.map(([key, claim]) => ({ ...claim, note: pathOf(key) })),
    sound: Object.keys(sound).map(pathOf),
    duplicates: duplicates.map(({ notes, facts }) => ({ notes: Object.keys(notes).map(pathOf), facts })),
    wanted,
    unwanted,
  };
}

/** Returns a source of filler steps: everyday work that is unrelated to any note. */
function choresOf(seed: string, { filler, subjects }: z.infer<typeof cases>): () => Step[] {
  const random = new Random(seed);
  const chores = readCases('filler.yaml', z.record(z.string(), z.array(z.array(step))))[filler] ?? [];
  const deck = random.shuffled(chores.flatMap((chore) => subjects.map((subject) => ({ chore, subject }))));
  let dealt = 0;
  return () => {
    const { chore, subject = '' } = deck[dealt++ % deck.length] ?? {};
    const text = JSON.stringify(chore).replaceAll('SUBJECT', subject);
    return JSON.parse(text.replaceAll('LINE', String(110 + random.below(80))));
  };
}
