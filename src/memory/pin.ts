import { lineNumber } from '../text/spans.ts';
import { clip } from '../text/wording.ts';
import { field, type Header } from './header.ts';

/** What a note says about its pin. An unclear pin counts as set, and comes with what its owner should do about it. */
export interface Pin {
  isSet: boolean;
  unclear?: { line: number; message: string };
}

const YES = /^(?:true|yes|on|y|1)$/i;
const NO = /^(?:false|no|off|n|0|null|~)$/i;
const IN_HEADER = /^[ \t]*(?:- )?["']?pinned["']?[ \t]*[:=：](.*)/gim;
const IN_BODY = /^ {0,3}pinned[ \t]*[:=][ \t]*["']?(?:true|yes)["']?[ \t]*(?:#.*)?\r?$/gim;

/** Reads the pin line by line, so that a header that is not valid YAML cannot hide it. */
export function readPin(text: string, header: Header, isInCode: (at: number) => boolean): Pin {
  if (!/pinned/i.test(text)) return { isSet: false };
  const unclear = (at: number, advice: string): Pin => ({
    isSet: true,
    unclear: { line: lineNumber(text, at), message: `${advice} Until then the note is left alone.` },
  });
  const lines = [...text.slice(0, header.end).matchAll(IN_HEADER)];
  const parsed = field(header, 'pinned');
  const typed = lines.map(([, value = '']) => bare(value) || (parsed ?? ''));
  const values = typed.length === 0 && parsed ? [parsed] : typed;

  if (values.length === 0) {
    const stray = Array.from(text.slice(header.end).matchAll(IN_BODY), ({ index }) => header.end + index);
    const at = stray.find((index) => !isInCode(index));
    if (at === undefined) return { isSet: false };
    return unclear(at, 'Its "pinned" line is outside the frontmatter. Put it between two --- lines at the very top.');
  }
  if (values.every((value) => YES.test(value))) return { isSet: true };
  if (values.every((value) => NO.test(value))) return { isSet: false };
  const quoted = values.map((value) => `"pinned: ${clip(value, 40)}"`).slice(0, 2);
  return unclear(
    lines[0]?.index ?? 0,
    `Its ${quoted.join(' with ')} is unclear. Write "pinned: true" or "pinned: false".`,
  );
}

/** A value without its comment, its quotes and the punctuation after it. */
function bare(value: string): string {
  return value
    .replace(/#.*/, '')
    .replace(/["'“”‘’`.,;!]/g, '')
    .trim();
}
