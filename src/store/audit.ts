import { createHmac, randomBytes } from 'node:crypto';
import { appendFileSync, createReadStream, existsSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createOnce } from './disk.ts';
import { readRecord, schemaOf, toRecord } from './records.ts';

/** `actor` and `action` are stored unhashed, so they must never contain a user's text. */
export interface AuditEntry {
  actor: string;
  action: string;
  /** The note's path in the memory folder. */
  note?: string | undefined;
  /** The size of the affected text, in bytes. */
  size?: number | undefined;
}

type Identity = { id: string; key: string };
const identitySchema = schemaOf<Identity>(({ id, key }) => typeof id === 'string' && typeof key === 'string');

/**
 * One append-only log for all namespaces. It names a namespace by a random id and a note by a keyed hash. The id and
 * the key are only in the namespace's directory, so once that is gone its entries name nobody.
 */
export class AuditLog {
  readonly #path: string;
  readonly #identityPath: string;

  constructor(stateRoot: string, dir: string) {
    this.#path = join(stateRoot, 'audit.jsonl');
    this.#identityPath = join(dir, 'audit-key.json');
  }

  /** If the namespace has no state directory, the entry identifies neither the namespace nor the note. */
  append({ actor, action, note, size }: AuditEntry): void {
    const identity = this.#identity() ?? this.#newIdentity();
    const named = identity && { namespace: identity.id, note: note && keyed(identity, note) };
    const line = JSON.stringify({ time: new Date().toISOString(), actor, action, ...named, size });
    mkdirSync(dirname(this.#path), { recursive: true, mode: 0o700 });
    appendFileSync(this.#path, `${line}\n`, { mode: 0o600 });
  }

  /** Returns this namespace's entries, oldest first. Hashes of the given `notes` are turned back into paths. */
  async entries(notes: string[]): Promise<(AuditEntry & { time: string })[]> {
    const identity = this.#identity();
    if (!identity || !existsSync(this.#path)) return [];
    const names = new Map(notes.map((note) => [keyed(identity, note), note]));
    const entries = [];
    const { createInterface } = await import('node:readline');
    for await (const line of createInterface({ input: createReadStream(this.#path) })) {
      // A full disk may have cut a line short, and the next entry then follows on it.
      const last = line.slice(line.lastIndexOf('{'));
      if (!last.includes(identity.id) || !last.endsWith('}')) continue;
      const { namespace: _, note, ...entry } = JSON.parse(last);
      entries.push({ ...entry, note: names.get(note) ?? note });
    }
    return entries;
  }

  #identity(): Identity | undefined {
    return readRecord(this.#identityPath, identitySchema);
  }

  #newIdentity(): Identity | undefined {
    if (!existsSync(dirname(this.#identityPath))) return undefined;
    const identity = { id: randomBytes(8).toString('hex'), key: randomBytes(32).toString('hex') };
    createOnce(this.#identityPath, toRecord(identity));
    return this.#identity();
  }
}

function keyed({ key }: Identity, note: string): string {
  return createHmac('sha256', key).update(note).digest('hex').slice(0, 16);
}
