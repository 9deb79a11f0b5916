import { appendFileSync, mkdirSync, readdirSync, rmSync, truncateSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import type { Silence } from '../../evidence/transcripts/exclusions.ts';
import { shortDigest } from '../../text/digest.ts';
import { statOf } from '../disk.ts';
import { RecordFile } from '../record-file.ts';
import type { SessionEvent, StoreApi } from './api.ts';
import { type Mount, toMessage } from './events.ts';
import { logsBeside } from './place.ts';

/** How far a session has been copied. */
interface Place {
  /** A digest of the session's listing. While it stays the same, a session that is not running has no new events. */
  stamp: string;
  /** The valid length of the log. Any bytes after it are from an interrupted append. */
  bytes: number;
  /** The time of the last copied event. `ids` lists all copied events with that time. */
  time?: string | undefined;
  ids: string[];
}

const START: Place = { stamp: '', bytes: 0, ids: [] };
const schema = z.object({ places: z.record(z.string(), z.object({ bytes: z.int(), ids: z.array(z.string()) })) });

/** Copies each session that has the store attached into an append-only log. */
export class SessionLogs {
  readonly #memory: string;
  readonly #folder: string;
  readonly #file: RecordFile<{ places: Record<string, Place> }>;

  constructor(memory: string) {
    this.#memory = memory;
    this.#folder = logsBeside(memory);
    this.#file = new RecordFile(join(dirname(memory), 'sessions.json'), schema);
  }

  get wasPulled(): boolean {
    return this.#file.read() !== undefined;
  }

  /** Appends new events to the logs. Events within one of the `silences` are never copied. */
  async pull(api: StoreApi, silences: Silence[]): Promise<void> {
    const sessions = new Map((await api.sessions()).map((each) => [`${encodeURIComponent(each.id)}.jsonl`, each]));
    const known = this.#file.read()?.places;
    const places = Object.fromEntries(Object.entries(known ?? {}).filter(([name]) => sessions.has(name)));
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    for (const name of readdirSync(this.#folder)) if (!sessions.has(name)) rmSync(join(this.#folder, name));

    try {
      for (const [name, { id, mount, status, updated_at, usage }] of sessions) {
        const log = join(this.#folder, name);
        const stored = places[name] ?? START;
        const place = (statOf(log)?.size ?? 0) < stored.bytes ? START : stored;
        const stamp = shortDigest(JSON.stringify([status, updated_at, usage]));
        if (stamp === place.stamp && status !== 'running') continue;
        const events = await api.events(id, place.time);
        places[name] = { ...append(log, place, events, { path: mount, memory: this.#memory }, silences), stamp };
      }
    } finally {
      if (JSON.stringify(places) !== JSON.stringify(known)) this.#file.write({ places });
    }
  }
}

function append(log: string, place: Place, events: SessionEvent[], mount: Mount, silences: Silence[]): Place {
  let { time, ids } = place;
  let text = '';
  for (const event of events) {
    // An event that still waits for the agent has no time yet. It is listed again once it has.
    const timestamp = event.processed_at;
    if (!timestamp || place.ids.includes(event.id)) continue;
    ids = timestamp === time ? [...ids, event.id] : [event.id];
    time = timestamp;
    const message = toMessage(event, mount);
    if (message && !isSilenced(timestamp, silences)) text += `${JSON.stringify({ ...message, timestamp })}\n`;
  }
  if (text && time) {
    if (statOf(log)) truncateSync(log, place.bytes);
    appendFileSync(log, text, { mode: 0o600, flush: true });
    // The sweep uses the log's modification time to tell how long the session has been quiet.
    utimesSync(log, new Date(time), new Date(time));
  }
  return { ...place, bytes: place.bytes + Buffer.byteLength(text), time, ids };
}

function isSilenced(timestamp: string, silences: Silence[]): boolean {
  const time = new Date(timestamp).toISOString();
  return silences.some(({ from, to }) => time >= (from?.time ?? '') && (!to || time < to.time));
}
