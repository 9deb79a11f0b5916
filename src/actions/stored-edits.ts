import type { Edit } from '../memory/edits.ts';
import type { Folder } from '../memory/folder.ts';
import { encodeAddress } from '../memory/links.ts';
import type { Move } from '../state/finding.ts';
import { movedHeld } from '../state/follow-notes.ts';
import { addMoves, follow } from '../state/ledger.ts';
import type { Change, Run } from '../state/runs.ts';
import type { State } from '../state/state.ts';
import { shortDigest } from '../text/digest.ts';
import { REDACTED } from '../text/redaction-mark.ts';
import { withLineEnds } from '../text/spans.ts';

/** An edit in state format 1 has too little context for a long line. The change's diff has the line's start. */
export function withWholeLines(edits: Edit[], { diffs }: Change): Edit[] {
  return edits.map((edit) => {
    if (edit.op !== 'replace' || edit.rest !== undefined || edit.prefix.includes('\n')) return edit;
    const known = edit.prefix + (edit.new + edit.suffix).split(/\r?\n/)[0];
    const added = diffs.flatMap(({ path, hunks }) => (path === edit.path ? hunks.flatMap(({ lines }) => lines) : []));
    const [line, ...rivals] = added.filter((each) => each.startsWith('+') && each.includes(known));
    if (line === undefined || rivals.length > 0 || line.includes(REDACTED)) return edit;
    const at = line.indexOf(known);
    const start = line.slice(1, at) + edit.prefix;
    const isCut = !(edit.new + edit.suffix).includes('\n') && edit.suffix.length >= 40;
    const suffix = edit.suffix + (isCut ? line.slice(at + known.length) : '');
    return { ...edit, prefix: start.length < edit.at ? `\n${start}` : start, suffix };
  });
}

/**
 * Finds the new names of the edited notes that someone has renamed, and records them in the state. A merge is not
 * followed, because the keeper's sentence may be its own.
 */
export function followRenames(folder: Folder, state: State, edits: Edit[], runs: Iterable<Run>): Move[] {
  const missing = edits.filter((edit) => edit.op !== 'delete' && !folder.get(edit.path));
  if (missing.length === 0) return [];
  const standing = [...runs].flatMap(({ changes }) => changes.filter((change) => !change.undoneBy && !change.undoes));
  const removed = new Set(
    standing.flatMap(({ diffs }) => diffs.filter(({ kind }) => kind === 'deleted').map(({ path }) => path)),
  );
  const renames = state.moves.filter(({ from }) => !removed.has(from));
  const newcomers = folder.notes.filter(({ path }) => !state.ledger[path]);

  return [...new Set(missing.map(({ path }) => path))].flatMap((from) => {
    if (removed.has(from)) return [];
    const last = follow(renames, from, (path) => !!folder.get(path) || !!state.ledger[path]) ?? from;
    if (folder.get(last)) return { from, to: last };
    const record = state.ledger[last];
    const edit = missing.findLast(({ path }) => path === from) as Edit;
    const written = withLineEnds(edit.op === 'replace' ? edit.prefix + edit.new + edit.suffix : edit.text, '\n');
    const same = newcomers.filter(({ text }) => shortDigest(text) === record?.hash);
    const grown = newcomers.filter(({ text }) =>
      `\n${withLineEnds(text, '\n')}`.includes(
        edit.op === 'replace' && edit.prefix.length < edit.at ? written : `\n${written}`,
      ),
    );
    const [note, ...rivals] = same.length > 0 ? same : grown;
    if (!record || !note || rivals.length > 0) return [];
    addMoves(state, [{ from: last, to: note.path }]);
    state.held = state.held.map((held) => movedHeld(held, (path) => (path === last ? note.path : path)));
    state.ledger[note.path] = record;
    delete state.ledger[last];
    return { from, to: note.path };
  });
}

/** An edit under its note's new name: as it was stored, and with the links in it renamed too. */
export function spellingsOf(edit: Edit, renames: Move[]): Edit[] {
  const path = renames.find(({ from }) => from === edit.path)?.to ?? edit.path;
  if (edit.op !== 'replace' || renames.length === 0) return [{ ...edit, path }];
  const relink = (text: string): string =>
    renames.reduce((rest, { from, to }) => rest.split(`(${encodeAddress(from)})`).join(`(${encodeAddress(to)})`), text);
  const { prefix, old, suffix } = edit;
  const relinked = { prefix: relink(prefix), old: relink(old), new: relink(edit.new), suffix: relink(suffix) };
  const at = edit.at + relinked.prefix.length - prefix.length;
  return [
    { ...edit, path },
    { ...edit, path, at, ...relinked },
  ];
}
