import type { Turn } from '../../evidence/transcripts/turn.ts';

/** The summary of such a call only names a file, or keeps the agent's own books. A command says more. */
const SAYS_NOTHING_ALONE =
  /^(?:(?:notebook|multi)?(?:read|edit|write)(?:_file)?|view(?:_image)?|grep|glob|ls|list_dir|SendMessage|Task[a-z]+|Todo[a-z]+|Team[a-z]+|ToolSearch|update_plan) /i;

/** Leaves out each call whose result is not shown, if it says nothing alone or was made since the last human turn. */
export function withoutBareCalls(turns: Turn[]): Turn[] {
  const answered = answeredCalls(turns);
  const made = new Set<string>();
  return turns.filter((turn, i) => {
    if (turn.speaker === 'human' || turn.file !== turns[i - 1]?.file) made.clear();
    if (turn.kind !== 'call') return true;
    const isTelling = answered.has(turn) || !(made.has(turn.text) || SAYS_NOTHING_ALONE.test(turn.text));
    made.add(turn.text);
    return isTelling;
  });
}

function answeredCalls(turns: Turn[]): Set<Turn | undefined> {
  const latest = new Map<string, Turn>();
  const answered = new Set<Turn | undefined>();
  for (const turn of turns) {
    if (turn.kind === 'call') latest.set(turn.text, turn);
    else if (turn.call !== undefined) answered.add(latest.get(turn.call));
  }
  return answered;
}
