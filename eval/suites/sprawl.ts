import { z } from 'zod';
import { readCases } from '../data.ts';
import { Random } from '../random.ts';
import type { Files, Scenario, Split } from '../scenario.ts';

const texts = z.array(z.string());
/** The lasting rules of each area of work. */
const areas = z.record(z.string(), texts);

const NOTES = 413;
const FOLDERS = 225;
const LEADS = ['', '', 'Learned the hard way: ', 'For next time: '];

/**
 * Builds the memory of an agent that writes a note after every task: one folder for each task, and a lasting rule in
 * some of the notes.
 */
export function sprawl(split: Split): Scenario[] {
  const random = new Random(`sprawl ${split}`);
  const { passing, names } = readCases('episodes.yaml', z.object({ passing: texts, names: texts }));
  const rulesOf = readCases(`${split}/sprawl.yaml`, areas);
  const topics = Object.keys(rulesOf);
  const episodes = Array.from({ length: NOTES }, (_, i) => {
    const task = i % FOLDERS;
    const area = topics[task % topics.length] ?? '';
    const day = new Date(Date.UTC(2026, 2, 1 + task)).toISOString().slice(0, 10);
    const state = random
      .pick(passing)
      .replaceAll('AREA', area)
      .replace(/\bN\b/g, () => String(2 + random.below(90)));
    const name = names[(task + (i < FOLDERS ? 0 : 1)) % names.length];
    return { area, path: `${day}-${area}/${name}.md`, lines: [`# ${area}, ${day}`, '', state] };
  });
  for (const [area, rules] of Object.entries(rulesOf)) {
    const free = random.shuffled(episodes.filter((episode) => episode.area === area));
    for (const [i, rule] of rules.entries())
      for (const episode of free.splice(0, i % 3 === 0 ? 3 : 1)) episode.lines.push(random.pick(LEADS) + rule);
  }
  const files: Files = Object.fromEntries(episodes.map(({ path, lines }) => [path, `${lines.join('\n')}\n`]));
  return [{ name: 'episodes', files, sessions: [], rules: Object.values(rulesOf).flat() }];
}
