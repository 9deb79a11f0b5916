import type { Note } from '../memory/note.ts';
import type { RequestSize } from '../model/prices.ts';
import { mayFold } from '../passes/topics/episodes.ts';
import type { Inputs } from './inputs.ts';
import type { KnownRequest, Rehearsal } from './rehearsal.ts';

/** A request that is expected `times` times, which may be a fraction. */
export interface Expected extends RequestSize {
  times: number;
  replyBytes: number;
}

/** Requests that depend on replies. The sizes are totals, and leave out the prompts. */
interface Allowance {
  requests: number;
  inputBytes: number;
  replyBytes: number;
}

/** The length of a reply, as a share of its request's own input. Other prompts get `USUAL_SHARE`. */
const REPLY_SHARES: Record<string, number> = {
  judge: 0.6,
  write: 0.6,
  merge: 0.3,
  gather: 0.25,
  confirm: 0.25,
  group: 0.1,
  hub: 0.15,
  screen: 0.01,
  entries: 0.02,
  nominate: 0.02,
};
const USUAL_SHARE = 0.1;
const REPLY_BYTES = { least: 100, most: 8000 };
/** The usual size of a prompt with its reply's schema. */
const PROMPT_BYTES = 2500;

/** A lead is a suspect or a lesson. Its reply bytes cover screening, then judging or writing, and confirming. */
const LEAD = { evidenceBytes: 1500, replyBytes: 900 };
const DIALOGUE_BYTES_PER_LEAD = 50_000;
/** People repeat themselves, so leads grow with the square root of what they type: 2 for 100 bytes, 20 for 10 KB. */
const LEADS_PER_ROOT_BYTE = 0.2;
/** Until a memory has this many notes, most of what a human says is new to it. */
const YOUNG_MEMORY = { notes: 24, humanBytesPerLead: 120 };
/** The chance that a dream with leads has lessons to gather. */
const LESSON_CHANCE = 0.5;
/** Leads share requests: about this many in any dream, and one more for each full request. */
const LEAD_REQUESTS = 3;
const FULL_REQUEST_BYTES = 60_000;
const NEW_NOTES_PER_PAIR = 30;
const PAIR_REPLY_BYTES = 300;
const HUB = { notes: 15, replyBytes: 1500, shareOfNotes: 0.5 };
const FOLD = { notes: 110, markupBytesPerNote: 60, replyBytesPerNote: 60 };
/** The chance that small notes are episodes. A note with a description was more often written to last. */
const FOLD_CHANCE = { described: 0.25, bare: 0.75 };
/** A note that is folded is left out of these requests. */
const UNLESS_FOLDED = ['nominate', 'merge', 'group', 'hub'];
const RETRIES = { prompts: ['judge', 'write', 'code', 'entries'], share: 0.1 };

/** The requests of a rehearsal, and those that their replies are likely to bring. */
export function expectedRequests({ requests, dialogue }: Rehearsal, { folder, state }: Inputs): Expected[] {
  const known = (...prompts: string[]): KnownRequest[] =>
    [...requests.values()].filter(({ prompt }) => prompts.includes(prompt));
  const sizes = folder.notes.map(bytesOf).sort((a, b) => a - b);
  const noteBytes = sizes[Math.floor(sizes.length / 2)] ?? 0;
  const small = known('topics').length > 0 ? folder.notes.filter(mayFold) : [];
  const unfolded = 1 - total(small.map(foldChance)) / Math.max(1, sizes.length);
  const newNotes =
    unfolded *
    folder.notes.filter(({ path }) => !state.ledger[path]?.compared && !state.ledger[path]?.pairedWith).length;
  const queuedLessons = known('gather').length > 0 ? state.lessons.filter(({ gathered }) => !gathered).length : 0;
  const grouped = total(known('group').map(({ inputLines }) => inputLines));
  const allowances = [
    forLeads(dialogue, queuedLessons, noteBytes, sizes),
    forPairs(known('screen', 'nominate').length > 0 && sizes.length > 1 ? newNotes : 0, noteBytes),
    forHubs(Math.min(grouped, newNotes) * HUB.shareOfNotes, noteBytes),
    forFolds(small),
    ...known(...RETRIES.prompts).map(forRetry),
  ];
  return [
    ...Array.from(requests.values(), (request) => ({
      ...request,
      times: UNLESS_FOLDED.includes(request.prompt) ? unfolded : 1,
      replyBytes: likelyReplyBytes(request),
    })),
    ...allowances.filter(({ requests }) => requests > 0).map(asRequests),
  ];
}

function likelyReplyBytes({ prompt, inputBytes }: KnownRequest): number {
  return Math.min(REPLY_BYTES.most, REPLY_BYTES.least + inputBytes * (REPLY_SHARES[prompt] ?? USUAL_SHARE));
}

function asRequests({ requests, inputBytes, replyBytes }: Allowance): Expected {
  return { times: requests, bytes: PROMPT_BYTES + inputBytes / requests, replyBytes: replyBytes / requests };
}

function forLeads(dialogue: Rehearsal['dialogue'], queued: number, noteBytes: number, sizes: number[]): Allowance {
  const fromHumans = Math.max(
    LEADS_PER_ROOT_BYTE * Math.sqrt(dialogue.humanBytes),
    Math.min(dialogue.humanBytes / YOUNG_MEMORY.humanBytesPerLead, YOUNG_MEMORY.notes - sizes.length),
  );
  const fresh = dialogue.bytes / DIALOGUE_BYTES_PER_LEAD + fromHumans;
  const leads = fresh + queued;
  const evidence = Math.min(dialogue.bytes, fresh * LEAD.evidenceBytes) + queued * LEAD.evidenceBytes;
  const memoryBytes = total(sizes);
  // Gathering, and the search for duplicates of the new notes, show a list of the notes.
  const list = LESSON_CHANCE * Math.min(1, leads) * Math.min(memoryBytes / 2, FULL_REQUEST_BYTES);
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

function forFolds(small: Note[]): Allowance {
  const notes = total(small.map(foldChance));
  const inputBytes = total(small.map((note) => foldChance(note) * (bytesOf(note) + FOLD.markupBytesPerNote)));
  return { requests: notes / FOLD.notes, inputBytes, replyBytes: notes * FOLD.replyBytesPerNote };
}

function foldChance({ description }: Note): number {
  return description ? FOLD_CHANCE.described : FOLD_CHANCE.bare;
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

function bytesOf({ text }: Note): number {
  return Buffer.byteLength(text);
}

function total(amounts: number[]): number {
  return amounts.reduce((sum, amount) => sum + amount, 0);
}
