import type { Edit } from '../memory/edits.ts';
import type { Finding } from './finding.ts';
import { citedTurns, type Lead } from './leads.ts';
import type { Change } from './runs.ts';
import type { Held } from './state.ts';
import type { Traces } from './traces.ts';

/** An edit with less text than this to match could land in the wrong place. */
const SHORTEST_ANCHOR = 12;
const REMOVED = 'The explanation held text of a note that was forgotten since.';

/** Returns a held change without a forgotten note's text, or undefined if the change itself consists of that text. */
export function scrubHeld(original: Held, traces: Traces): Held | undefined {
  // The next dream builds a change with parts again, from those that are left.
  if (traces.areIn(original.change.parts ?? [])) return undefined;
  const held = structuredClone(original);
  const { change, proposal } = held;
  const findings: Finding[] = proposal ? [change, proposal.finding] : [change];
  for (const finding of findings) {
    // A person needs a quote to decide, so it stays if only the rest of its turn was about the note.
    finding.evidence = finding.evidence.filter(
      (quote) => !traces.isTextIn(quote) && !(traces.turns.has(quote.turn) && traces.isHintedIn(quote.text)),
    );
    finding.message = explanation(finding.message, traces);
    if (finding.fix?.hold) finding.fix.hold = explanation(finding.fix.hold, traces);
  }
  change.reason = explanation(change.reason, traces);
  trimDiffs(change, traces);
  if (proposal) {
    proposal.suspects = scrubLeads(proposal.suspects, traces);
    proposal.lessons &&= scrubLeads(proposal.lessons, traces);
  }
  const isAnchored = proposal?.finding.fix.edits.every((edit) => trimContext(edit, traces)) ?? true;
  return isAnchored && !traces.isTextIn(held) ? held : undefined;
}

/** Takes the forgotten turns out of each lead. A lead goes if it is about the note, or has no cited turn left. */
export function scrubLeads<T extends Lead>(leads: T[], traces: Traces): T[] {
  return leads
    .map((lead) => {
      const turns = lead.turns.filter((turn) => !traces.areIn(turn));
      const cited = lead.cited.filter((id) => turns.some((turn) => turn.id === id));
      return { ...lead, turns, cited, why: explanation(lead.why, traces) };
    })
    .filter((lead) => citedTurns([lead]).length > 0 && !traces.areIn(lead));
}

/** Removes the note's text from the unchanged lines that a diff shows. */
export function trimDiffs({ diffs }: Change, traces: Traces): void {
  for (const hunk of diffs.flatMap(({ hunks }) => hunks))
    hunk.lines = hunk.lines.filter((line) => !line.startsWith(' ') || !traces.areIn(line));
}

/** Removes the note's text from an edit's context. Returns false if too little is left to locate the edit. */
export function trimContext(edit: Edit, traces: Traces): boolean {
  if (edit.op !== 'replace') return true;
  const sides = (['prefix', 'suffix'] as const).filter((side) => traces.areInContext(edit[side]));
  for (const side of sides) edit[side] = '';
  return sides.length === 0 || (edit.prefix + edit.new + edit.suffix).length >= SHORTEST_ANCHOR;
}

export function explanation(text: string, traces: Traces): string {
  return traces.isTextIn(text) ? REMOVED : text;
}
