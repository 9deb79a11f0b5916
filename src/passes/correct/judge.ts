import { z } from 'zod';
import type { Evidence } from '../../evidence/evidence.ts';
import { field } from '../../memory/header.ts';
import type { Subject } from '../../memory/subjects.ts';
import { askChecked } from '../../model/ask-checked.ts';
import type { Answer, Model } from '../../model/model.ts';
import { element, escaped, renderEvidence, renderSubject } from '../../model/prompt-text.ts';
import type { Question } from '../../model/request.ts';
import { numbersOf } from '../../state/leads.ts';
import { earliest, latest } from '../../text/lists.ts';
import { askTogether, turnsOf, turnsToMend } from '../together.ts';
import {
  change,
  clash,
  type JudgeInput,
  type Judgement,
  judgementOf,
  type Verdict,
  verifyChange,
} from './judgement.ts';

const verdict = z.object({
  note: z.string(),
  changes: z.array(change),
  doubt: z.string().nullable(),
  volatile: z.boolean(),
});
const reply = z.object({ notes: z.array(verdict) });

const CLASH = 'another of your changes edits the same words; give one change that makes both';

/** Asks what the evidence changes in each subject. */
export function judge(inputs: JudgeInput[], model: Model): Promise<Answer<Judgement>[]> {
  return askTogether(inputs, async (group) => {
    const turns = turnsOf(group);
    const withSuspicions = (input: JudgeInput): string[] => [
      renderDated(input),
      ...input.leads.map((lead) => element('suspicion', escaped(lead.why), { turns: numbersOf(lead, turns) })),
    ];
    const answer = await askForCorrections(model, group, turns, {
      prompt: 'judge',
      reply,
      render: (some, shown) => [...some.flatMap(withSuspicions), renderEvidence(turns, shown)].join('\n'),
      verdictIn: ({ notes }, { id }) => notes.find(({ note }) => note === id),
    });
    return answer.kind === 'answered' ? { kind: 'answered', value: answer.value.judgements } : answer;
  });
}

interface CorrectionQuestion<Reply> extends Pick<Question<Reply>, 'prompt' | 'reply'> {
  /** Shows these subjects, and these of the turns. */
  render(inputs: JudgeInput[], shown: Evidence[]): string;
  verdictIn(reply: Reply, subject: Subject): Verdict | undefined;
}

/** Asks a question whose reply has changes to the subjects, and verifies them against the `turns` that it shows. */
export async function askForCorrections<Reply>(
  model: Model,
  inputs: JudgeInput[],
  turns: Evidence[],
  { render, verdictIn, ...question }: CorrectionQuestion<Reply>,
): Promise<Answer<{ reply: Reply; judgements: Map<JudgeInput, Judgement> }>> {
  const inputOf = (note: string): JudgeInput => inputs.find(({ subject }) => subject.id === note) as JudgeInput;
  const answer = await askChecked(model, {
    ...question,
    input: render(inputs, turns),
    // A cap that let the screening through must let this through too, so the limit is no higher.
    maxTokens: inputs.length > 1 ? 12_000 : 8000,
    itemsOf: (value) =>
      inputs.flatMap(({ subject }) =>
        (verdictIn(value, subject)?.changes ?? []).map((each) => ({ note: subject.id, ...each })),
      ),
    inputToMend(items) {
      const some = inputs.filter(({ subject }) => items.some(({ note }) => note === subject.id));
      const proposals = items.map(({ evidence, edits }) => ({
        evidence,
        text: edits.map((edit) => edit.new).join('\n'),
      }));
      return render(some, turnsToMend(turns, some, proposals));
    },
    verify: (item) => verifyChange(inputOf(item.note), turns, item),
    objection: (own, all) => (all.some((other) => other !== own && clash(other, own)) ? CLASH : own.leftover),
  });
  if (answer.kind !== 'answered') return answer;

  const { first, second, retry } = answer.value;
  const judgements = new Map<JudgeInput, Judgement>();
  for (const input of inputs) {
    const given = verdictIn(answer.value.reply, input.subject);
    const isOwn = ({ item }: { item: { note: string } }): boolean => item.note === input.subject.id;
    const doubt = (retry && verdictIn(retry, input.subject)?.doubt) || given?.doubt || null;
    const attempts = { first: first.filter(isOwn), second: second.filter(isOwn) };
    if (given) judgements.set(input, judgementOf(input, turns, { ...given, doubt }, attempts));
  }
  return { kind: 'answered', value: { reply: answer.value.reply, judgements } };
}

export function renderDated({ subject, written: dates }: JudgeInput): string {
  const written = [
    ...new Set([earliest(dates), latest(dates)].map((time) => time?.slice(0, 16).replace('T', ' '))),
  ].join(' to ');
  return renderSubject(subject, subject.text, {
    written: written || undefined,
    modified: field(subject.file.header, 'modified'),
  });
}
