import { posix } from 'node:path';
import { z } from 'zod';
import type { Note } from '../../memory/note.ts';
import type { Answer, Model } from '../../model/model.ts';
import { copiedText, element, escaped } from '../../model/prompt-text.ts';
import type { Overlap } from '../../state/verdicts.ts';
import { fitting } from '../../text/lists.ts';
import { clip, oneLine } from '../../text/wording.ts';
import { excerptFrom } from '../../verify/excerpt.ts';
import { renderNote } from '../render-note.ts';

const KINDS = ['conflicts', 'repeats'] as const;
const reply = z.object({
  notes: z.array(
    z.object({ note: copiedText, noteQuote: copiedText, rule: z.int(), ruleQuote: copiedText, kind: z.enum(KINDS) }),
  ),
});

export interface RuleReading {
  overlaps: Overlap[];
  failedChecks: { note: string; reason: string }[];
}

const RULES_CHARS = 200_000;
const NOTES_CHARS = 200_000;
const LONGEST_BODY = 20_000;

/** The rule files that a request has room for. */
export function shownRules(rules: Note[]): Note[] {
  return fitting(rules, RULES_CHARS, (rule) => rule.text.length);
}

/** Splits the notes into groups that each fit in one request. */
export function inRequests(notes: Note[]): Note[][] {
  const groups: Note[][] = [];
  let room = 0;
  for (const note of notes) {
    const size = renderNote(note, LONGEST_BODY).length;
    if (size > room) {
      groups.push([]);
      room = NOTES_CHARS;
    }
    groups.at(-1)?.push(note);
    room -= size;
  }
  return groups;
}

/** Asks which notes conflict with a rule or only repeat one. Code checks both quotes. */
export async function readAgainst(rules: Note[], notes: Note[], model: Model): Promise<Answer<RuleReading>> {
  const files = rules.map(({ path, text }, i) =>
    element('rule', escaped(text.trim()), { id: String(i + 1), file: posix.basename(path) }),
  );
  const input = `${element('rules', files)}\n${element(
    'notes',
    notes.map((note) => renderNote(note, LONGEST_BODY)),
  )}`;
  const answer = await model.ask({ prompt: 'rules', input, reply, maxTokens: 8000 });
  if (answer.kind !== 'answered') return answer;

  const value: RuleReading = { overlaps: [], failedChecks: [] };
  for (const { kind, noteQuote, ruleQuote, ...ids } of answer.value.notes) {
    const [noteFile, ruleFile] = [notes.find(({ path }) => path === ids.note), rules[ids.rule - 1]];
    const [note, rule] = [noteFile && excerptFrom(noteFile, noteQuote), ruleFile && excerptFrom(ruleFile, ruleQuote)];
    if (note && rule) value.overlaps.push({ kind, note, rule });
    else {
      const [quote, place] = note ? [ruleQuote, 'rule file'] : [noteQuote, 'note'];
      const reason = `the quote "${clip(oneLine(quote), 80)}" is not in the ${place}`;
      value.failedChecks.push({ note: clip(oneLine(ids.note), 200), reason });
    }
  }
  return { kind: 'answered', value };
}
