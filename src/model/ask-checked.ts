import { VerificationError } from '../verify/error.ts';
import type { Answer, Model } from './model.ts';
import { element, escaped } from './prompt-text.ts';
import type { Question } from './request.ts';

export type Checked<Item, Value> = { item: Item } & ({ value: Value } | { failure: string });

interface CheckedQuestion<Reply, Item, Value> extends Question<Reply> {
  itemsOf(reply: Reply): Item[];
  /** The part of the input that is needed to mend these items. A retry sends only that. */
  inputToMend(items: Item[]): string;
  /** Throws a `VerificationError` if the item fails verification. */
  verify(item: Item, reply: Reply): Value;
  /** Gives a reason to send back an item that passed verification. `all` holds every value that passed. */
  objection?(value: Value, all: Value[]): string | undefined;
}

export interface CheckedReply<Reply, Item, Value> {
  reply: Reply;
  /** An item with a `complaint` was sent back. */
  first: (Checked<Item, Value> & { complaint: string | undefined })[];
  retry: Reply | undefined;
  second: Checked<Item, Value>[];
}

/** Asks, verifies each item of the reply, and sends the faulty items back once with the reasons. */
export async function askChecked<Reply, Item, Value>(
  model: Model,
  { itemsOf, inputToMend, verify, objection, ...question }: CheckedQuestion<Reply, Item, Value>,
): Promise<Answer<CheckedReply<Reply, Item, Value>>> {
  const check = (item: Item, reply: Reply): Checked<Item, Value> => {
    try {
      return { item, value: verify(item, reply) };
    } catch (error) {
      if (error instanceof VerificationError) return { item, failure: error.message };
      throw error;
    }
  };
  const answer = await model.ask(question);
  if (answer.kind !== 'answered') return answer;

  const checked = itemsOf(answer.value).map((item) => check(item, answer.value));
  const values = checked.flatMap((each) => ('value' in each ? [each.value] : []));
  const first = checked.map((each) => ({
    ...each,
    complaint: 'value' in each ? objection?.(each.value, values) : each.failure,
  }));
  const faulty = first.filter(({ complaint }) => complaint);
  const complaints = faulty.map(({ item, complaint }) =>
    element('rejected', escaped(JSON.stringify(item)), { because: complaint }),
  );
  const again =
    faulty.length > 0
      ? await model.ask({ ...question, input: [inputToMend(faulty.map(({ item }) => item)), ...complaints].join('\n') })
      : undefined;
  if (again?.kind === 'waiting') return again;

  const retry = again?.kind === 'answered' ? again.value : undefined;
  return {
    kind: 'answered',
    value: { reply: answer.value, first, retry, second: retry ? itemsOf(retry).map((item) => check(item, retry)) : [] },
  };
}

export function failuresIn(list: Checked<unknown, unknown>[]): string[] {
  return list.flatMap((checked) => ('failure' in checked ? checked.failure : []));
}
