import type { Commit } from '../../evidence/repo/facts.ts';
import type { Note } from '../../memory/note.ts';
import type { Finding } from '../../state/finding.ts';
import { shortDigest } from '../../text/digest.ts';
import { lineNumber } from '../../text/spans.ts';
import { clip, oneLine } from '../../text/wording.ts';
import { defineKind } from '../kind.ts';
import type { DeadReference } from './dead.ts';

export const REPO_MOVED = defineKind('repo-moved', { title: 'Moved path', needsRepo: true });
export const REPO_GONE = defineKind('repo-gone');
export const REPO_MERGED = defineKind('repo-merged');

const KINDS = { moved: REPO_MOVED, gone: REPO_GONE, merged: REPO_MERGED };
const LONGEST_SUBJECT = 100;

export function findingFor(file: Note, reference: DeadReference): Finding {
  const group = groupOf(reference);
  return {
    rule: KINDS[reference.whereabouts.status].rule,
    note: file.path,
    line: lineNumber(file.text, reference.start),
    message: describeDead(reference),
    evidence: [],
    ...(group && { group }),
  };
}

/** One sentence that says what became of a reference, and in which commit. */
export function describeDead({ kind, name, whereabouts }: DeadReference): string {
  if (whereabouts.status === 'merged')
    return `${kind === 'pull' ? `Pull request #${name}` : `Branch ${name}`} was merged ${cited(whereabouts)}.`;
  if (whereabouts.status === 'moved') return `${name} moved to ${whereabouts.to} ${cited(whereabouts)}.`;
  if (kind === 'path') return `${name} was removed ${cited(whereabouts)}.`;
  return `${kind === 'script' ? 'The script ' : ''}${name} was removed from ${whereabouts.file} ${cited(whereabouts)}.`;
}

/** The folders between which a path moved: what is left of both places without the end that they share. */
export function folderMove({ whereabouts }: DeadReference): { from: string; to: string } | undefined {
  if (whereabouts.status !== 'moved') return undefined;
  const [from = [], to = []] = [whereabouts.from, whereabouts.to].map((path) => path.split('/').filter(Boolean));
  if (from.at(-1) !== to.at(-1)) return undefined;
  while (from.length > 0 && from.at(-1) === to.at(-1)) {
    from.pop();
    to.pop();
  }
  return { from: `${from.join('/') || '.'}/`, to: `${to.join('/') || '.'}/` };
}

function groupOf(reference: DeadReference): Finding['group'] {
  const move = folderMove(reference);
  if (!move) return undefined;
  const message = `Files moved from ${move.from} to ${move.to} ${cited(reference.whereabouts)}.`;
  return { key: shortDigest(message), message };
}

function cited({ commit, onlyHere }: { commit: Commit; onlyHere?: boolean }): string {
  if (commit.hash === '') return 'in the staged changes';
  const subject = clip(oneLine(commit.subject.replace(/[\p{Cc}\p{Bidi_Control}]/gu, ' ')), LONGEST_SUBJECT);
  return `${onlyHere ? 'on this branch, ' : ''}in ${commit.hash.slice(0, 7)} (${commit.time.slice(0, 10)}, "${subject}")`;
}
