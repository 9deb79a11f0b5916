import type { Note } from '../memory/note.ts';
import { element, optional } from '../model/prompt-text.ts';
import { clip } from '../text/wording.ts';

/** A note as a request shows it, with at most `bodyChars` of its body. */
export function renderNote({ path, description, body }: Note, bodyChars = Infinity): string {
  const parts = [optional('description', description), optional('body', clip(body.trim(), bodyChars))];
  return element('note', parts, { id: path });
}
