import { redactorForPiecesOf } from '../../../model/secrets/cut.ts';
import { shortDigest } from '../../../text/digest.ts';
import { speech } from './content.ts';
import type { Part } from './format.ts';
import { commentsIn, noticesIn } from './notices.ts';
import { type Cut, wrappersIn } from './wrappers.ts';

/** What one harness is known to write in the user's role. Such text is skipped; unknown wrappers are kept, untrusted. */
export interface Harness {
  /** The names of its wrappers. */
  tags?: RegExp;
  /** Removes its notices that have a clear end, and whatever else it puts around a prompt. */
  unwrap?(text: string): string;
  /** The first words of its own prompts, which have no clear end. The pattern needs the `m` flag. */
  prompts?: RegExp;
}

/**
 * Reads text in the user's role, for every format. The result has at most two parts: what the person typed, and then
 * the outside text, which is whatever they pasted or cannot be shown to have typed.
 */
export function typed(raw: string, { tags, unwrap, prompts }: Harness = {}): Part[] {
  const outside: string[] = [];
  const unwrapped = without(raw, wrappersIn(raw, tags), outside).trim();
  const text = unwrapped && (unwrap?.(unwrapped).trim() ?? unwrapped);
  const prompt = prompts ? text.search(prompts) : -1;
  if (prompt === 0) return [];
  const before = prompt < 0 ? text : text.slice(0, prompt);
  const visible = without(before, commentsIn(before), outside);
  const said = without(visible, noticesIn(visible), outside);
  const rest = [...outside, text.slice(before.length)].join('\n\n').trim();
  if (rest === '') return speech('human', said);
  const redacted = redactorForPiecesOf(raw);
  return [...speech('human', redacted(said)), ...outsideText(redacted(rest))];
}

/** A result that answers no call is read as fetched content, which anyone could have written. */
export function outsideText(raw: string): Part[] {
  const text = raw.trim();
  return text === '' ? [] : [{ kind: 'result', id: `outside:${shortDigest(text)}`, text, failed: false }];
}

/**
 * Joins the parts of a message's blocks. A turn's id includes its index in the message, so outside text that was split
 * from speech goes last, where it changes the id of no other turn.
 */
export function joinBlocks(blocks: Part[][]): Part[] {
  if (blocks.length === 1) return blocks[0] ?? [];
  const isSplitOff = (part: Part, i: number, parts: Part[]): boolean =>
    part.kind === 'result' && part.id.startsWith('outside:') && parts[i - 1]?.kind === 'speech';
  return [
    ...blocks.flatMap((parts) => parts.filter((part, i) => !isSplitOff(part, i, parts))),
    ...blocks.flatMap((parts) => parts.filter(isSplitOff)),
  ];
}

/** Removes the cuts from a text, and adds those that are kept to `outside`. */
function without(text: string, cuts: Cut[], outside: string[]): string {
  let [rest, from] = ['', 0];
  for (const cut of cuts) {
    rest += text.slice(from, cut.start);
    from = cut.end;
    if (cut.outside === undefined) continue;
    outside.push(cut.outside.trim());
    // The line break keeps the words on both sides from reading as one sentence.
    rest += '\n';
  }
  return rest + text.slice(from);
}
