import { z } from 'zod';
import { MemdreamError } from '../../src/errors.ts';
import { pattern, readCases, readPublic } from '../data.ts';
import { memoryOf } from '../notes.ts';
import type { Scenario, Split } from '../scenario.ts';
import { humanSession } from './stale.ts';

const session = z.object({ date: z.string(), turns: z.array(z.object({ content: z.string() })) });
const questions = z.array(z.object({ question_id: z.string(), evidence_sessions: z.tuple([session, session]) }));
/** The labels are keyed by question id. If a label has no `new`, the update is left out and the note stays true. */
const labels = z.record(z.string(), z.object({ topic: z.string(), old: pattern, new: pattern.optional() }));

const SENTENCE_END = /(?<!\bDr\.)(?<=[.!?])\s+/;

/** Each note is the sentence that states the old value in its question's first session. */
export function longmemeval(split: Split, data: string): Scenario[] {
  const all = readPublic(data, 'longmemeval/knowledge_update.json', questions);
  const cases = Object.entries(readCases(`${split}/longmemeval.yaml`, labels)).map(([id, label]) => {
    const [first, second] = all.find(({ question_id }) => question_id === id)?.evidence_sessions ?? [];
    const body = first?.turns
      .flatMap(({ content }) => content.split(SENTENCE_END))
      .find((each) => label.old.test(each));
    if (!body || !second) throw new MemdreamError(`longmemeval has no question ${id}. Give --data the whole set.`);
    const path = `user_${label.topic.toLowerCase().replace(/\W+/g, '-')}.md`;
    const turns = second.turns.map(({ content }) => content);
    const update = humanSession(id, second.date.slice(0, 10).replaceAll('/', '-'), turns);
    return { ...label, path, description: `${label.topic}, in the user's words`, body, update };
  });
  const updated = cases.filter((each) => each.new);
  return [
    {
      name: 'person',
      files: memoryOf(cases),
      sessions: updated.map(({ update }) => update),
      stale: updated.map((each) => ({
        note: each.path,
        kind: 'outright',
        tag: 'update',
        old: each.old,
        new: each.new,
      })),
      sound: cases.filter((each) => !each.new).map(({ path }) => path),
    },
  ];
}
