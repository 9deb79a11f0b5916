import { stripVTControlCharacters } from 'node:util';
import { type LogRecord, type Position, textLines } from '../records.ts';
import { parseTime } from '../time.ts';
import { plainText, speech, withoutInjections } from './content.ts';
import { type Format, UNKNOWN_ROLE } from './format.ts';
import { typed } from './typed.ts';

/** A label and the lines under it. What comes before the first label is the `header`. */
type Passage = { role: Role | 'header' | 'unknown'; text: string; timestamp?: string | undefined };
type Role = 'human' | 'agent' | 'nobody';

interface Label extends Passage {
  /** `User:`, `**User:**` or a heading level. A file uses one style, so labels in other styles are text. */
  style: string;
}

const ROLES: [RegExp, Role][] = [
  [/^(?:user|human|you|me)$/i, 'human'],
  [/^(?:assistant|ai|agent|bot|claude|chatgpt|codex|gemini|copilot|cursor)$/i, 'agent'],
  [/^(?:system|developer|tool|function)(?: \w+)?$/i, 'nobody'],
];
const NAME = String.raw`(?<name>\p{L}[\p{L}\d.'-]{0,20}(?: [\p{L}\d]{1,20})??)(?: said)?(?: [([](?<after>[^)\]]{1,40})[)\]])?`;
const BEFORE = String.raw`(?:\[(?<before>[^\]]{1,40})\] )?`;
const LABELS = [
  String.raw`^(?<style>#{1,6}) +(?:\*\*)?${NAME}:?(?:\*\*)?\s*$`,
  String.raw`^${BEFORE}(?<style>\*\*)${NAME}(?::\*\*|\*\*:|\*\*\s*$)`,
  `^${BEFORE}${NAME} ?:(?!//)`,
].map((pattern) => new RegExp(pattern, 'u'));
const FENCE = /^\s*(`{3,}(?!.*`)|~{3,})(.*)/;
const PASTE_TAG = /<(\/?)pasted_content (id="[^"\n]{1,80}")>/g;
const HEADER_FIELD = /^[-*_ ]*[\w ]{1,30}:|^\s*(?:[-=*_]{3,}|_.*_|<!--.*-->)?\s*$/;
const HEADER_DATE = /^[-*_ ]*(?:date|created|started)[*_]*:[*_ "']*([^"'\n]+)/im;
const LONGEST_PASSAGE = 2 ** 20;

/** Plain text or Markdown in which each turn starts with its speaker's label. */
export const labelledText: Format = {
  name: 'text with speaker labels',
  records: passagesOf,

  /** Prose before the first label means a document that quotes a dialogue. A note about the user has no reply. */
  recognises(record, following) {
    if (record.role !== 'header') return false;
    const prose = plainText(record.text)
      .split('\n')
      .filter((line) => !HEADER_FIELD.test(line));
    if (prose.length > 1) return false;
    const roles = new Set<unknown>();
    for (const { role } of following) if (roles.add(role).has('human') && roles.has('agent')) return true;
    return false;
  },

  read({ role, text, timestamp }) {
    if (role === 'unknown') return UNKNOWN_ROLE;
    const said = (role === 'human' ? plainText(text) : withoutInjections(plainText(text)))
      .trimEnd()
      .replace(/\n-{3,}$/, '');
    const parts = role === 'human' ? typed(said) : role === 'agent' ? speech(role, said) : [];
    return parts.length > 0 ? [{ parts, timestamp }] : 'text that neither user nor assistant said';
  },
};

/** The current speaker depends on earlier lines, so the text before `from` is scanned again. */
function* passagesOf(path: string, from: Position, size: number): Generator<LogRecord> {
  const labels = new Labels();
  let passage: Passage = { role: 'header', text: '' };
  let [start, end, line] = [from.offset, from, 1];
  let date: string | undefined;
  const record = (): LogRecord => ({ value: passage, line, ordinal: line, bytes: end.offset - start, end });

  for (const next of textLines(path, size)) {
    const whole = stripVTControlCharacters(next.bytes.toString()).replace(/^\ufeff/, '');
    const label = labels.on(whole, passage.role);
    if (passage.role === 'header') date ??= parseTime(HEADER_DATE.exec(whole)?.[1]);
    if (label || passage.text.length > LONGEST_PASSAGE) {
      if (end.offset > start || (passage.role === 'header' && start === 0)) yield record();
      passage = { role: (label ?? passage).role, text: '', timestamp: (label ?? passage).timestamp ?? date };
      [start, line] = [end.offset, next.number];
    }
    const newBytes = next.end.offset - from.offset;
    if (newBytes <= 0) continue;
    const text = newBytes < next.bytes.length ? next.bytes.subarray(-newBytes).toString() : (label?.text ?? whole);
    passage.text += text.replace(/\r\n$/, '\n');
    end = next.end;
  }
  // An unclosed code fence hides later labels, so the speaker of this text is unknown.
  if (labels.isInFence && passage.role === 'human') passage.role = 'unknown';
  if (end.offset > start) yield record();
}

class Labels {
  #style: string | undefined;
  #fence: string | undefined;
  #paste: string | undefined;

  get isInFence(): boolean {
    return Boolean(this.#fence);
  }

  /** Returns the label that starts this line. It tracks code fences and pastes, so it must see every line in order. */
  on(line: string, speaking: Passage['role']): Label | undefined {
    const found = this.#fence || this.#paste ? undefined : labelOn(line);
    // Replies are full of headings and colons, so an unknown label counts only after a human's turn.
    const counts =
      found && found.style === (this.#style ?? found.style) && (found.role !== 'unknown' || speaking === 'human');
    const label = counts ? found : undefined;
    this.#style ??= label?.style;
    const wasInPaste = this.#paste !== undefined;
    for (const [, closes, id] of (label?.role ?? speaking) === 'human' ? line.matchAll(PASTE_TAG) : []) {
      if (!closes) this.#paste ??= id;
      else if (id === this.#paste) this.#paste = undefined;
    }
    if (wasInPaste) return undefined;
    const [, marks = '', info = ''] = FENCE.exec(label?.text ?? line) ?? [];
    if (!this.#fence) this.#fence = marks;
    else if (marks.startsWith(this.#fence) && info.trim() === '') this.#fence = undefined;
    return label;
  }
}

function labelOn(line: string): Label | undefined {
  const spaced = line.replaceAll('\u00a0', ' ');
  const match = LABELS.map((pattern) => pattern.exec(spaced)).find(Boolean);
  if (!match?.groups) return undefined;
  const { name = '', style = ':', before, after } = match.groups;
  const role = ROLES.find(([names]) => names.test(name))?.[1] ?? 'unknown';
  // "One more:" starts a sentence, and "Ann Lee:" may be a speaker.
  if (role === 'unknown' && /\s\p{Ll}/u.test(name)) return undefined;
  return { role, style, text: line.slice(match[0].length), timestamp: parseTime(before) ?? parseTime(after) };
}
