import { z } from 'zod';
import { type Trust, trustOf } from '../../evidence/evidence.ts';
import type { Answer } from '../../model/model.ts';
import { fitting } from '../../text/lists.ts';
import { clip, count, oneLine } from '../../text/wording.ts';
import type { Pass, PassContext, PassResult, Unconfirmed } from '../pass.ts';

const reply = z.object({
  answers: z.array(z.object({ change: z.int(), why: z.string(), verdict: z.enum(['no', 'unsure', 'yes']) })),
});
type Reply = z.infer<typeof reply>;

const SPEAKERS: Record<Trust, string> = { human: 'human', observed: 'tool', agent: 'agent', untrusted: 'fetched' };
/** A dream's questions go in one request, unless they are more than one reply can answer. */
const REQUEST = { pieces: 200, chars: 400_000 };
const NOT_CONFIRMED = 'a second reader could not confirm that its quotes call for it';

/** Has a second reader check the changes that code can neither hold nor vouch for. Only a clear yes lets one through. */
export const confirmPass: Pass = { kinds: [], run: confirm };

async function confirm(context: PassContext): Promise<PassResult> {
  const inquiries = [...new Set(context.proposals.flatMap(({ inquiry }) => inquiry ?? []))];
  if (inquiries.length === 0) return 'done';
  const all = inquiries.flatMap(({ pieces }) => pieces);
  context.progress(`Confirming ${count(all.length, 'change')}`);

  const holds = new Map<Unconfirmed, string | undefined>();
  await context.round(() =>
    Promise.all(
      inRequests(all).map(async (pieces) => {
        const input = pieces.map(render).join('\n');
        const maxTokens = 4000 + 100 * pieces.length;
        const answer = await context.model.ask({ prompt: 'confirm', input, reply, maxTokens });
        if (answer.kind !== 'waiting')
          for (const [i, piece] of pieces.entries()) holds.set(piece, holdFrom(answer, i + 1));
      }),
    ),
  );
  const answered = inquiries.filter(({ pieces }) => pieces.every((piece) => holds.has(piece)));
  context.settle(new Map(answered.map((inquiry) => [inquiry, inquiry.pieces.map((piece) => holds.get(piece))])));
  return answered.length === inquiries.length ? 'done' : 'unfinished';
}

function inRequests(pieces: Unconfirmed[]): Unconfirmed[][] {
  if (pieces.length === 0) return [];
  const size = (piece: Unconfirmed): number => Math.min(REQUEST.chars, render(piece, 0).length);
  const first = fitting(pieces.slice(0, REQUEST.pieces), REQUEST.chars, size);
  return [first, ...inRequests(pieces.filter((piece) => !first.includes(piece)))];
}

/** One line of JSON, so that no text can pose as another change or another speaker. */
function render({ before, after, evidence }: Unconfirmed, index: number): string {
  const quotes = evidence.map((quote) => ({
    speaker: SPEAKERS[trustOf(quote)],
    ...(quote.source === 'code' && { file: quote.file }),
    said: quote.text,
  }));
  const lines = (text: string): string => text.replaceAll('\r', '');
  return JSON.stringify({ change: index + 1, before: lines(before), after: lines(after), quotes });
}

function holdFrom(answer: Exclude<Answer<Reply>, { kind: 'waiting' }>, number: number): string | undefined {
  if (answer.kind === 'failed') return `${NOT_CONFIRMED}: ${answer.reason}`;
  const own = answer.value.answers.filter(({ change }) => change === number);
  const objection = own.find(({ verdict }) => verdict !== 'yes');
  if (own.length > 0 && !objection) return undefined;
  // A reason is shown inside a sentence, which brings its own full stop.
  const why = oneLine(objection?.why ?? '').replace(/\.+$/, '');
  return why ? `${NOT_CONFIRMED}: ${clip(why, 200)}` : NOT_CONFIRMED;
}
