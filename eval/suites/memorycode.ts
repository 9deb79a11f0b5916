import { z } from 'zod';
import { literal, readPublic } from '../data.ts';
import type { Step } from '../logs.ts';
import { memoryOf } from '../notes.ts';
import type { Scenario, Split } from '../scenario.ts';

const topics = z.object({ instructions: z.array(z.object({ id: z.int(), text: z.array(z.string()) })) });
const dialogue = z.object({
  context: z.object({ mentor: z.string(), mentee: z.string() }),
  instructions: z.array(z.array(z.union([z.literal(-1), z.tuple([z.int(), z.int()])]))),
  sessions: z.array(z.object({ text: z.string() })),
});

const DIALOGUES: Record<Split, number> = { dev: 336, 'held-out': 337 };
const REMEMBERED_SESSIONS = 50;
const SHOWN_CHARS = 76_000;

/** The rules as of session 50 are the notes. They are scored against the later sessions that fit in one request. */
export function memorycode(split: Split, data: string): Scenario[] {
  const name = `dialogue_${DIALOGUES[split]}`;
  const { context, instructions, sessions } = readPublic(data, `memorycode/${name}.json`, dialogue);
  const texts = new Map(
    readPublic(data, 'memorycode/topics.json', topics).instructions.map(({ id, text }) => [id, text]),
  );
  const rulesAfter = (end: number): Map<number, string> => {
    const given = instructions.slice(0, end).flatMap((each) => each.filter((rule) => rule !== -1));
    return new Map(given.map(([id, version]) => [id, z.string().parse(texts.get(id)?.[version])]));
  };
  let chars = 0;
  const shown = sessions.slice(REMEMBERED_SESSIONS).filter(({ text }) => {
    chars += text.length;
    return chars <= SHOWN_CHARS;
  });
  const latest = rulesAfter(REMEMBERED_SESSIONS + shown.length);
  const rules = Array.from(rulesAfter(REMEMBERED_SESSIONS), ([id, text]) => ({
    path: `feedback_rule-${id}.md`,
    description: text,
    body: `${context.mentor}'s coding guideline: ${text}.`,
    now: latest.get(id) ?? text,
  }));
  return [
    {
      name,
      files: memoryOf(rules),
      sessions: shown.map(({ text }, i) => ({
        id: `session-${REMEMBERED_SESSIONS + i + 1}`,
        date: new Date(Date.UTC(2026, 8, 1 + i)).toISOString().slice(0, 10),
        format: 'messages',
        steps: stepsOf(text, context),
      })),
      stale: rules
        .filter(({ description, now }) => description !== now)
        .map(({ path, description, now }) => ({
          note: path,
          kind: 'outright',
          tag: 'rule',
          old: valueIn(description),
          new: valueIn(now),
        })),
      sound: rules.filter(({ description, now }) => description === now).map(({ path }) => path),
    },
  ];
}

/**
 * Returns a pattern for the part that differs between versions of a rule: a quoted affix or the name of a letter case.
 */
function valueIn(rule: string): RegExp {
  const value = /(?<=')\w+(?=')|\w+case\b/i.exec(rule)?.[0] ?? rule;
  return new RegExp(`(?<!\\w)${literal(value)}(?!\\w)`, 'i');
}

/** The mentor plays the human. A paragraph that does not start with a name continues the previous speaker's turn. */
function stepsOf(text: string, { mentor, mentee }: z.infer<typeof dialogue>['context']): Step[] {
  return text
    .split(new RegExp(`^\\s*(?=(?:${literal(mentor)}|${literal(mentee)}):)`, 'm'))
    .filter((turn) => turn.trim() !== '')
    .map((turn) => {
      const said = turn.replace(new RegExp(`^(?:${literal(mentor)}|${literal(mentee)}):`), '').trim();
      return turn.startsWith(`${mentee}:`) ? { agent: said } : { human: said };
    });
}
