import { claimKey, claimKeys } from '../../memory/claims.ts';
import type { Folder } from '../../memory/folder.ts';
import { measure } from '../../memory/index/budget.ts';
import { Note } from '../../memory/note.ts';
import type { Rules } from '../../memory/rules.ts';
import { redact } from '../../model/redact.ts';
import type { Finding } from '../../state/finding.ts';
import type { Overlap } from '../../state/verdicts.ts';
import { splice } from '../../text/spans.ts';
import { count } from '../../text/wording.ts';
import type { Excerpt } from '../../verify/excerpt.ts';
import { defineKind } from '../kind.ts';
import type { CheckInput } from '../pass.ts';
import { shownRules } from './overlaps.ts';

const MAX_LINES = 200;
const CONTEXT_TOKENS = 200_000;
const MAX_INJECTED_PERCENT = 15;
const BYTES_PER_TOKEN = 4;

export const RULE_KINDS = {
  'rule-conflict': defineKind('rule-conflict'),
  'rule-repeat': defineKind('rule-repeat'),
  'rule-length': defineKind('rule-length'),
  'rule-name': defineKind('rule-name'),
  'rule-unread': defineKind('rule-unread'),
  'injected-text': defineKind('injected-text'),
};

/** All findings about a namespace's rules. None has a fix, because only people write rules. */
export async function ruleFindings({ folder, state, rules }: CheckInput): Promise<Finding[]> {
  const files = rules.files.map(({ path, text }) => new Note(path, text));
  return [
    ...rules.faults.map(({ rule, file, message }) => finding(rule, file, 1, message)),
    ...reportRuleFiles(files, folder),
    ...(await overlapFindings(rules, folder, state.rules?.overlaps ?? [])),
  ];
}

/** The model quoted redacted lines, so they are looked for in redacted text. */
export async function overlapFindings(rules: Rules, folder: Folder, overlaps: Overlap[]): Promise<Finding[]> {
  const paths = [...new Set(overlaps.flatMap(({ note, rule }) => [note.path, rule.path]))];
  const texts = await redact(
    paths.map((path) => (rules.files.find((file) => file.path === path) ?? folder.get(path))?.text ?? ''),
  );
  return overlaps.flatMap((overlap) => reportOverlap(overlap, (path) => texts[paths.indexOf(path)] ?? ''));
}

function reportRuleFiles(rules: Note[], folder: Folder): Finding[] {
  const shown = shownRules(rules);
  const message = 'The rules are too long for the notes to be read against this file. Shorten them.';
  const omitted = rules
    .filter((rule) => !shown.includes(rule))
    .map(({ path }) => finding('rule-unread', path, 1, message));
  return [...rules.flatMap(tooLong), ...overInjected(rules, folder), ...omitted];
}

/** An overlap is reported only while both of its quoted lines still exist. */
function reportOverlap({ kind, note, rule }: Overlap, textAt: (path: string) => string): Finding[] {
  const [line, ruleLine] = [note, rule].map((excerpt) => lineOf(excerpt, textAt(excerpt.path)));
  if (!line || !ruleLine) return [];
  const cited = `${rule.path}:${ruleLine}, "${rule.text}"`;
  return [
    kind === 'conflicts'
      ? finding('rule-conflict', note.path, line, `"${note.text}" conflicts with ${cited}. Change one of them.`)
      : finding('rule-repeat', note.path, line, `"${note.text}" only repeats ${cited}. The note can go.`),
  ];
}

function lineOf({ claims }: Excerpt, text: string): number | undefined {
  const current = new Set(claimKeys(text));
  if (!claims.every((key) => current.has(key))) return undefined;
  return text.split('\n').findIndex((line) => claimKey(line) === claims[0]) + 1;
}

function tooLong({ path, text }: Note): Finding[] {
  const { lines } = measure(text);
  if (lines <= MAX_LINES || !/\.md$/i.test(path)) return [];
  const message = `It has ${count(lines, 'line')}, and rules are followed less well past ${MAX_LINES}. Shorten it, or move parts to .claude/rules.`;
  return [finding('rule-length', path, MAX_LINES + 1, message)];
}

/** Reports too much text loaded into every session. A rule file with `paths:` loads on demand, so it is not counted. */
function overInjected(rules: Note[], { index, layout }: Folder): Finding[] {
  const { lines, characters, bytes = Number.POSITIVE_INFINITY } = layout.budget;
  const loadedIndex = (index?.text ?? '').split('\n').slice(0, lines).join('\n').slice(0, characters);
  const parts = [
    { path: index?.path ?? layout.index, bytes: Math.min(bytes, Buffer.byteLength(loadedIndex)) },
    ...rules
      .filter((rule) => !rule.header.fields.has('paths'))
      .map((rule) => ({ path: rule.path, bytes: Buffer.byteLength(withoutComments(rule)) })),
  ];
  const tokens = Math.round(parts.reduce((sum, { bytes }) => sum + bytes, 0) / BYTES_PER_TOKEN);
  if (tokens * 100 <= CONTEXT_TOKENS * MAX_INJECTED_PERCENT) return [];
  const largest = parts.reduce((a, b) => (b.bytes > a.bytes ? b : a));
  const message = `The rules and the index put about ${count(tokens, 'token')} into every session, over ${MAX_INJECTED_PERCENT}% of a context window of ${count(CONTEXT_TOKENS, 'token')}. Shorten them: this file is the largest.`;
  return [finding('injected-text', largest.path, 1, message)];
}

function withoutComments(rule: Note): string {
  const { text } = rule;
  if (!text.includes('<!--')) return text;
  const comments = rule.outline.literals.filter(({ start }) => text.startsWith('<!--', start));
  const removals = comments.map((span) => ({ ...span, text: '' }));
  return splice(text, removals);
}

function finding(name: keyof typeof RULE_KINDS, note: string, line: number, message: string): Finding {
  return { rule: RULE_KINDS[name].rule, note, line, message, evidence: [] };
}
