import { type Answer, type Model, ReplayingModel, type ReplyStore } from '../model/model.ts';
import { type RequestSize, reservedFor, sizeOf, type Tokens } from '../model/prices.ts';
import { type ModelChoice, type Question, type Request, toRequest } from '../model/request.ts';
import { Collector } from '../model/source.ts';

/** The measures of a request that has no stored reply. Its text is not kept, since a dream can have thousands. */
export interface KnownRequest extends RequestSize {
  prompt: string;
  /** The bytes and lines of the part that is neither the prompt nor shared with other requests. */
  inputBytes: number;
  inputLines: number;
  reserved: Tokens;
}

interface Schema {
  type?: string | string[];
  anyOf?: Schema[];
  enum?: unknown[];
  properties?: Record<string, Schema>;
}

/** A note that such a reply leaves out is asked about again, alone, so an empty reply would add requests. */
const LEFT_WAITING = ['judge', 'write'];
const HUMAN_TURN = /^\[\d+\] human: (.*(?:\n .*)*)/gm;

/** A model that gives the stored replies, and answers every other request as if it had found nothing. */
export class Rehearsal implements Model {
  readonly halted = false;
  readonly deferred = false;
  readonly requests = new Map<string, KnownRequest>();
  /** The bytes of dialogue in those requests, and how many of them a human wrote. */
  readonly dialogue = { bytes: 0, humanBytes: 0 };
  readonly #choice: ModelChoice;
  readonly #replies: Pick<ReplyStore, 'get'>;
  readonly #replaying: Model;
  #lastDialogue = '';

  constructor(choice: ModelChoice, replies: Pick<ReplyStore, 'get'>) {
    this.#choice = choice;
    this.#replies = replies;
    this.#replaying = new ReplayingModel(choice, { get: (id) => replies.get(id), put() {} }, new Collector(() => {}));
  }

  async ask<T>(question: Question<T>): Promise<Answer<T>> {
    const request = toRequest(question, this.#choice);
    if (this.#replies.get(request.id)) return this.#replaying.ask(question);
    if (!this.requests.has(request.id)) this.#measure(question, request);
    if (LEFT_WAITING.includes(question.prompt)) return { kind: 'waiting' };
    const reply = question.reply.safeParse(emptiest(request.params.output_config?.format?.schema ?? {}));
    return reply.success ? { kind: 'answered', value: reply.data } : { kind: 'waiting' };
  }

  #measure({ prompt, input }: Question<unknown>, request: Request): void {
    this.requests.set(request.id, {
      prompt,
      ...sizeOf(request),
      inputBytes: Buffer.byteLength(input),
      inputLines: input.split('\n').length,
      reserved: reservedFor(request),
    });
    if (prompt !== 'screen') return;
    // A window is screened beside each briefing in turn, and counts once.
    const dialogue = input.slice(input.indexOf('<dialogue>'));
    if (dialogue === this.#lastDialogue) return;
    this.#lastDialogue = dialogue;
    this.dialogue.bytes += Buffer.byteLength(dialogue);
    for (const [, said = ''] of dialogue.matchAll(HUMAN_TURN)) this.dialogue.humanBytes += Buffer.byteLength(said);
  }
}

function emptiest(schema: Schema): unknown {
  const types = (schema.anyOf ?? [schema]).flatMap(({ type }) => type ?? []);
  if (types.includes('null')) return null;
  if (schema.enum) return schema.enum[0];
  if (schema.properties)
    return Object.fromEntries(Object.entries(schema.properties).map(([key, inner]) => [key, emptiest(inner)]));
  return { array: [], string: '', boolean: false }[types[0] ?? ''] ?? 0;
}
