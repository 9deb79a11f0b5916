import type { Export } from '../actions/export.ts';
import { sourceOf } from '../evidence/evidence.ts';
import type { Quote } from '../evidence/quotes.ts';
import type { Change } from '../state/runs.ts';
import { oneLine } from '../text/wording.ts';
import { copyLine } from './elsewhere.ts';

/** All of the person's text is put in code fences, so that no viewer renders it as markup. */
export function exportMarkdown(held: Export): string {
  const file = ({ path, text }: { path: string; text: string }): string => fenced(`${path}\n\n${text}`);
  const sections: [title: string, blocks: string[]][] = [
    ['Notes', held.notes.map(file)],
    ['Other files in the memory folder', held.otherFiles.map(fenced)],
    ['Archived notes', held.archive.map(file)],
    ['Changes made', held.history.map((change) => changeBlock(change, change.time))],
    ['Changes that wait for review', held.held.map((change) => changeBlock(change, change.reason))],
    ['Changes that were rejected', held.rejected.map((change) => changeBlock(change, change.time))],
    ['Edits that were not saved', held.unsaved.map(file)],
    ['What was last taken as confirming a note', held.confirmations.map((each) => block([each.note, quoted(each)]))],
    ['Passages that wait to be looked at', held.waiting.map(({ why, turns }) => block([why, ...turns.map(quoted)]))],
    ['Remarks on the notes', held.remarks.map(({ note, reason }) => fenced(`${note}: ${reason}`))],
    ["The model's stored replies", held.replies.map((reply) => fenced(JSON.stringify(reply)))],
    ['Recorded conversations', held.recordings.map(file)],
    ['Audit log', held.audit.length > 0 ? [block(held.audit.map((entry) => Object.values(entry).join(' ')))] : []],
    ['Held elsewhere', [block(held.elsewhere.map(copyLine))]],
  ];
  const about = block([`Memory: ${held.namespace}`, `Exported: ${held.time}`, `Paused: ${held.paused ? 'yes' : 'no'}`]);
  const body = sections.flatMap(([title, blocks]) => [`## ${title}`, ...(blocks.length > 0 ? blocks : ['None.'])]);
  return `${['# What memdream holds', about, ...body].join('\n\n')}\n`;
}

function changeBlock({ id, note, message, evidence, diffs }: Change, detail: string): string {
  const changed = diffs.flatMap(({ path, kind, hunks }) => [
    `${path} (${kind})`,
    ...hunks.flatMap(({ lines }) => lines),
  ]);
  const quotes = evidence.flatMap((quote) => [
    quoted(quote),
    ...(quote.context ?? []).map((turn) => `  ${quoted(turn)}`),
  ]);
  return block([`${id} ${note} (${detail})`, message, ...quotes, ...changed]);
}

function quoted({ time = 'undated', file, line, text, ...origin }: Omit<Quote, 'turn' | 'session'>): string {
  return `“${oneLine(text)}” (${sourceOf(origin)}, ${time}, ${file}:${line})`;
}

function block(lines: string[]): string {
  return fenced(lines.join('\n'));
}

function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}text\n${text.replaceAll('\r\n', '\n').trimEnd()}\n${fence}`;
}
