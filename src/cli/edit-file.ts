import type { Draft, Edited } from '../actions/edit.ts';
import { EditRefused } from '../actions/refusals.ts';

const INDEX_MARK = '<!-- memdream: the line in the index follows -->';
const END_MARK = '<!-- memdream: nothing below this line is saved -->';
const HELP = 'Save and quit to record the text above as your own words. Quit without a change to leave it waiting.';
const SECRETS = 'A ‹redacted› mark stands for a secret. Leave it as it is.';

/** A draft as one file for an editor. `earlier` is such a file, typed over a draft that is now out of date. */
export function toEditFile({ text, indexLines }: Draft, earlier?: string): string {
  const hasSecrets = [text, ...indexLines].some((each) => each.includes('‹redacted'));
  const blocks = [
    text.trimEnd(),
    indexLines.length > 0 && [INDEX_MARK, ...indexLines].join('\n'),
    [END_MARK, HELP, ...(hasSecrets ? [SECRETS] : [])].join('\n'),
    earlier && `The note has changed, and its present text is above. You had typed:\n\n${withoutMarks(earlier)}`,
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

export function fromEditFile({ id, version, indexLines }: Draft, file: string): Edited {
  if (file.includes('\0')) throw new EditRefused('malformed', 'The file is not plain text. Save it as UTF-8.');
  const [saved, rest] = splitAt(file.replaceAll('\r\n', '\n'), END_MARK);
  if (saved.trim() === '') return { id, version, text: '', indexLines: [] };
  // Without its mark, the help would be saved as a part of the note.
  if (rest === undefined && saved.includes(HELP)) throw missing(END_MARK, 'the text that is not to be saved');
  if (indexLines.length === 0) return { id, version, text: saved, indexLines };
  const [text, lines] = splitAt(saved, INDEX_MARK);
  if (lines === undefined) throw missing(INDEX_MARK, 'the index line');
  return { id, version, text, indexLines: lines.split('\n').filter((line) => line.trim() !== '') };
}

/** The last mark counts, because a note may quote one. */
function splitAt(text: string, mark: string): [before: string, after?: string] {
  const at = text.lastIndexOf(mark);
  return at === -1 ? [text] : [text.slice(0, at), text.slice(at + mark.length)];
}

function withoutMarks(file: string): string {
  return splitAt(file, END_MARK)[0].replaceAll(INDEX_MARK, '').replaceAll(END_MARK, '').trimEnd();
}

function missing(mark: string, follower: string): EditRefused {
  return new EditRefused('malformed', `The line "${mark}" is gone. Put it back above ${follower}.`);
}
