import { z } from 'zod';
import { type Evidence, trustOf } from '../../evidence/evidence.ts';
import type { Quote } from '../../evidence/quotes.ts';
import { keyOf } from '../../memory/references.ts';
import type { Answer, Model } from '../../model/model.ts';
import { copiedText, element, escaped, indented } from '../../model/prompt-text.ts';
import { citationFrom } from '../../verify/citations.ts';
import { askForCorrections, renderDated } from '../correct/judge.ts';
import { change, type JudgeInput, type Judgement } from '../correct/judgement.ts';
import type { DeadReference } from '../repo/dead.ts';

const reply = z.object({
  changes: z.array(change),
  history: z.array(copiedText),
  support: z.array(z.object({ quote: copiedText, turn: z.int() })),
  doubt: z.string().nullable(),
  volatile: z.boolean(),
});

export interface CodeJudgement extends Judgement {
  /** The keys of the dead references that mislead nobody. */
  history: string[];
  /** Code that bears out the note, as corrected. */
  support: Quote | undefined;
}

/** Asks what the repository changes in one subject. `input.passages` is the material. */
export async function judgeByCode(
  input: JudgeInput,
  dead: DeadReference[],
  model: Model,
): Promise<Answer<CodeJudgement>> {
  const { passages } = input;
  const suspicions = dead.map(({ name, whereabouts }) =>
    element('suspicion', escaped(name), { because: whereabouts.status }),
  );
  const answer = await askForCorrections(model, [input], passages, {
    prompt: 'code',
    reply,
    render(_, shown) {
      const context = passages.map((passage, i) => (shown.includes(passage) ? renderPassage(passage, i) : ''));
      return [renderDated(input), ...suspicions, element('context', context)].join('\n');
    },
    verdictIn: (value) => value,
  });
  if (answer.kind !== 'answered') return answer;
  const { history, support } = answer.value.reply;
  const quotes = support.flatMap(({ quote, turn }) => citationFrom(passages[turn - 1], quote)?.found ?? []);
  const value = {
    ...(answer.value.judgements.get(input) as Judgement),
    history: dead.filter(({ name }) => history.some((each) => each.replace(/^[`#]+|`$/g, '') === name)).map(keyOf),
    support: quotes.find((quote) => trustOf(quote) === 'observed'),
  };
  return { kind: 'answered', value };
}

function renderPassage(passage: Evidence, index: number): string {
  return `[${index + 1}] ${indented(`${labelOf(passage)}${passage.text}`)}`;
}

function labelOf({ source, call, time = '' }: Evidence): string {
  const day = time.slice(0, 10);
  if (!call) return source === 'git' ? 'git: ' : `commit message: (${day}) `;
  if (source === 'git') return `diff: (${call}, ${day})\n`;
  return `${source === 'code' ? 'code' : 'document'}: (${call}, last changed ${day})\n`;
}
