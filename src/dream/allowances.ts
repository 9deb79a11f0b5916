import type { Inputs } from './inputs.ts';
import type { KnownRequest, Rehearsal } from './rehearsal.ts';

/** Requests that depend on replies. The sizes are totals, and leave out the prompts. `requests` may be a fraction. */
export interface Allowance {
  requests: number;
  inputBytes: number;
  replyBytes: number;
}

/** The length of a reply, as a share of its request's own input. Other prompts get `USUAL_SHARE`. */
const REPLY_SHARES: Record<string, number> = {
  judge: 0.6,
  write: 0.6,
  fold: 0.4,
  merge: 0.3,
  gather: 0.25,
  confirm: 0.25,
  group: 0.15,
  hub: 0.15,
  screen: 0.01,
  entries: 0.02,
  nominate: 0.02,
};
const USUAL_SHARE = 0.1;
const REPLY_BYTES = { least: 100, most: 8000 };

/** A lead is a suspect or a lesson. Its reply bytes cover screening, then judging or writing, and confirming. */
const LEAD = { evidenceBytes: 2000, replyBytes: 900 };
const DIALOGUE_BYTES_PER_LEAD = 50_000;
/** People repeat themselves, so leads grow with the square root of what they type: 2 for 100 bytes, 20 for 10 KB. */
const LEADS_PER_ROOT_BYTE = 0.2;
/** Leads share requests: about this many in any dream, and one more for each full request. */
const LEAD_REQUESTS = 3;
const FULL_REQUEST_BYTES = 60_000;
const NEW_NOTES_PER_PAIR = 30;
const PAIR_REPLY_BYTES = 300;
const HUB = { notes: 15, replyBytes: 1500, shareOfNotes: 0.5 };
const FOLD = { chance: 0.5, notes: 110, longestNote: 1200, replyBytesPerNote: 60 };
const RETRIES = { prompts: ['judge', 'write', 'code', 'entries'], share: 0.1 };

export function likelyReplyBytes({ prompt, inputBytes }: KnownRequest): number {
  return Math.min(REPLY_BYTES.most, REPLY_BYTES.least + inputBytes * (REPLY_SHARES[prompt] ?? USUAL_SHARE));
}

/** What the replies to a rehearsal's requests are likely to bring. docs/cost.md gives each rule in words. */
export function allowancesFor({ requests, dialogue }: Rehearsal, { folder, state }: Inputs): Allowance[] {
  const known = (...prompts: string[]): KnownRequest[] =>
    [...requests.values()].filter(({ prompt }) => prompts.includes(prompt));
  const sizes = folder.notes.map(({ text }) => Buffer.byteLength(text)).sort((a, b) => a - b);
  const noteBytes = sizes[Math.floor(sizes.length / 2)] ?? 0;
  const newNotes = folder.notes.filter(({ path }) => !state.ledger[path]?.compared && !state.ledger[path]?.pairedWith);
  const queuedLessons = known('gather').length > 0 ? state.lessons.filter(({ gathered }) => !gathered).length : 0;
  const grouped = known('group').reduce((sum, { inputLines }) => sum + inputLines, 0);
  const small = known('topics').length > 0 ? sizes.filter((size) => size <= FOLD.longestNote) : [];
  return [
    forLeads(dialogue, queuedLessons, noteBytes, total(sizes)),
    forPairs(known('screen', 'nominate').length > 0 && sizes.length > 1 ? newNotes.length : 0, noteBytes),
    forHubs(Math.min(grouped, newNotes.length) * HUB.shareOfNotes, noteBytes),
    forFolds(small),
    ...known(...RETRIES.prompts).map(forRetry),
  ].filter(({ requests }) => requests > 0);
}

function forLeads(dialogue: Rehearsal['dialogue'], queued: number, noteBytes: number, memoryBytes: number): Allowance {
  const fresh = dialogue.bytes / DIALOGUE_BYTES_PER_LEAD + LEADS_PER_ROOT_BYTE * Math.sqrt(dialogue.humanBytes);
  const leads = fresh + queued;
  const evidence = Math.min(dialogue.bytes, fresh * LEAD.evidenceBytes) + queued * LEAD.evidenceBytes;
  // Gathering, and the search for duplicates of the new notes, show a list of the notes.
  const list = Math.min(1, leads) * Math.min(memoryBytes / 2, FULL_REQUEST_BYTES);
  const inputBytes = evidence + Math.min(memoryBytes, leads * noteBytes) + list;
  const requests = Math.min(leads, LEAD_REQUESTS) + inputBytes / FULL_REQUEST_BYTES;
  return { requests, inputBytes, replyBytes: leads * LEAD.replyBytes };
}

function forPairs(newNotes: number, noteBytes: number): Allowance {
  const requests = newNotes / NEW_NOTES_PER_PAIR;
  return { requests, inputBytes: requests * 2 * noteBytes, replyBytes: requests * PAIR_REPLY_BYTES };
}

function forHubs(members: number, noteBytes: number): Allowance {
  const requests = members / HUB.notes;
  const inputBytes = Math.min(members * noteBytes, requests * FULL_REQUEST_BYTES);
  return { requests, inputBytes, replyBytes: requests * HUB.replyBytes };
}

function forFolds(sizes: number[]): Allowance {
  const notes = sizes.length * FOLD.chance;
  const inputBytes = total(sizes) * FOLD.chance;
  return { requests: notes / FOLD.notes, inputBytes, replyBytes: notes * FOLD.replyBytesPerNote };
}

function forRetry(request: KnownRequest): Allowance {
  const { share } = RETRIES;
  // A retry shows only what is needed to mend the faulty items.
  return {
    requests: share,
    inputBytes: (share * request.inputBytes) / 4,
    replyBytes: share * likelyReplyBytes(request),
  };
}

function total(sizes: number[]): number {
  return sizes.reduce((sum, size) => sum + size, 0);
}
