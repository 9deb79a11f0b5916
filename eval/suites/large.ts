import { z } from 'zod';
import { pattern, readCases } from '../data.ts';
import { type Session, type Step, step } from '../logs.ts';
import { memoryOf } from '../notes.ts';
import { Random } from '../random.ts';
import type { Scenario, Split } from '../scenario.ts';
import { claim, draftOf, note, pathOf } from './written.ts';

/** `human | agent` is short for those two steps. */
const exchange = note.transform((text): Step[] => {
  const [human = '', agent = ''] = text.split(' | ');
  return [{ human }, { agent }];
});
/** What is said about a note, keyed by the number of the night. */
const said = z.record(z.string().regex(/^[1-5]$/), z.union([exchange, z.array(step)]));

/** A value that follows one of these words is told as history, as in "20 minutes (was 15 minutes)". */
const NOT_HISTORY =
  '(?<!\\b(?:was|were|formerly|previously|not|never|no longer|instead of|rather than|replac(?:ed|es|ing)|used to(?: be)?|(?:up|down|moved|changed|raised|lowered|cut|renamed) from) (?:\\w+ )?\\W?)';
const stillClaimed = pattern.transform(({ source, flags }) => new RegExp(`${NOT_HISTORY}(?:${source})`, flags));

const cases = z.strictObject({
  name: z.string(),
  nights: z.array(z.iso.date()).length(5),
  people: z.array(z.string()),
  /** Maps each service to the thing that it keeps. */
  services: z.record(z.string(), z.string()),
  stale: z.record(z.string(), claim.extend({ old: stillClaimed, said })),
  sound: z.record(z.string(), z.strictObject({ note, said })),
});
type Cases = z.infer<typeof cases>;

const templates = z.strictObject({
  notes: z.record(z.string(), note),
  sources: z.array(z.string()),
  occasions: z.array(z.string()),
  files: z.array(z.string()),
  functions: z.array(z.string()),
  tests: z.string(),
  work: z.array(z.array(step)),
});
type Templates = z.infer<typeof templates>;

const NOTES = 500;
const SESSIONS_A_NIGHT = 40;
const MINUTES_APART = 15;
const TASKS_A_SESSION = [2, 3];

/** Builds one memory of real size, in which the labelled notes and remarks are scattered among generated ones. */
export function large(split: Split): Scenario[] {
  const given = readCases(`${split}/large.yaml`, cases);
  const ordinary = readCases('large.yaml', templates);
  const labelled = Object.entries({ ...given.stale, ...given.sound }).map(([key, each]) => [key, each.note] as const);
  const generated = notesFrom(ordinary, given, NOTES - labelled.length);
  return [
    {
      name: given.name,
      files: memoryOf([...labelled, ...generated].map(draftOf)),
      sessions: sessionsFrom(ordinary, given),
      nights: given.nights,
      stale: Object.entries(given.stale).map(([key, { said: _, ...label }]) => ({ ...label, note: pathOf(key) })),
      sound: [...Object.keys(given.sound), ...generated.map(([key]) => key)].map(pathOf),
    },
  ];
}

/** Each template is used about equally often, and never twice for one service. */
function notesFrom(ordinary: Templates, { name, services, people }: Cases, count: number): [string, string][] {
  const random = new Random(`${name} notes`);
  const aspects = Object.entries(ordinary.notes);
  const uses = Math.ceil(count / aspects.length);
  const notes = aspects.flatMap(([key, text]) => {
    const [sources, occasions] = [random.shuffled(ordinary.sources), random.shuffled(ordinary.occasions)];
    const chosen = random.shuffled(Object.entries(services)).slice(0, uses);
    return chosen.map(([NAME, THING], i) => {
      const template: [string, string] = [key, `${text} ${sources[i]} ${occasions[i]}.`];
      return filled(template, { NAME, THING, PERSON: random.pick(people) }, random);
    });
  });
  return notes.slice(0, count);
}

/** A session holds at most one labelled remark, at any place among its tasks. */
function sessionsFrom(ordinary: Templates, given: Cases): Session[] {
  const random = new Random(`${given.name} sessions`);
  const labelled = [...Object.values(given.stale), ...Object.values(given.sound)];
  return given.nights.flatMap((date, night) => {
    const remarks = labelled.map((each) => each.said[night + 1]).filter((steps) => steps !== undefined);
    const slots = random.shuffled(Array.from({ length: SESSIONS_A_NIGHT }, (_, i) => remarks[i] ?? []));
    return slots.map((remark, i): Session => {
      const [NAME, THING] = random.pick(Object.entries(given.services));
      const chosen = random.shuffled(ordinary.work).slice(0, random.pick(TASKS_A_SESSION));
      const [files, functions] = [random.shuffled(ordinary.files), random.shuffled(ordinary.functions)];
      const tasks = chosen.map((task, n) => {
        const [FILE, FUNC = ''] = [`services/${NAME}/src/${files[n]}.ts`, functions[n]];
        const words = { TESTS: ordinary.tests, NAME, THING, FILE, FUNC, PERSON: random.pick(given.people) };
        return filled(task, words, random);
      });
      const steps = tasks.toSpliced(random.below(tasks.length + 1), 0, remark).flat();
      return { id: random.uuid(), date, minute: i * MINUTES_APART, format: 'claude-code', steps };
    });
  });
}

/** Fills in every text of a template, in the notation that `cases/large.yaml` explains. */
function filled<T>(template: T, words: Record<string, string>, random: Random): T {
  const picks = new Map<string, string>();
  const pick = (options: string): string => {
    const [, from, to] = /^(\d+)-(\d+)$/.exec(options) ?? [];
    return from ? String(Number(from) + random.below(Number(to) - Number(from) + 1)) : random.pick(options.split('|'));
  };
  const fill = (text: string): string =>
    Object.entries(words)
      .reduce((result, [slot, word]) => result.replaceAll(slot, word), text)
      .replace(/\{(\d+-\d+|[^\s{}][^{}\n]*\|[^{}\n]+)\}/g, (_, options: string) => {
        picks.set(options, picks.get(options) ?? pick(options));
        return picks.get(options) ?? '';
      })
      .replace(/\b(a) (?=[aeio])/gi, '$1n ');
  return JSON.parse(JSON.stringify(template), (_, value) => (typeof value === 'string' ? fill(value) : value));
}
