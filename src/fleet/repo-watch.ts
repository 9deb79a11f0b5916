import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { checkoutOf, gitFoldersOf } from '../namespace/git.ts';
import type { OpenNamespace } from '../namespace/open.ts';
import { entriesOf } from '../namespace/paths.ts';
import { RecordFile } from '../store/record-file.ts';
import { shortDigest } from '../text/digest.ts';
import { compareText } from '../text/lists.ts';

/** The repository as the last dream saw it. It holds digests only. */
interface Seen {
  refs: string;
  /** What the repository showed about the notes' references. It is missing while the dream waits, or if the refs moved under it. */
  cited?: string | undefined;
}

const seenSchema = z.object({ refs: z.string() });

/** Tells a sweep whether the code that a namespace's notes rest on has changed. It starts git only when a ref has moved. */
export class RepoWatch {
  readonly #opened: OpenNamespace;
  readonly #file: RecordFile<Seen>;
  readonly #refs: string;

  /** Create it before the dream whose end it is to record. */
  constructor(opened: OpenNamespace) {
    this.#opened = opened;
    this.#file = new RecordFile(join(opened.store.dir, 'repo-seen.json'), seenSchema);
    this.#refs = refsOf(opened);
  }

  async hasChanged(): Promise<boolean> {
    if (!this.#opened.namespace.repo) return false;
    const seen = this.#file.read();
    if (seen?.cited === undefined) return true;
    if (seen.refs === this.#refs) return false;
    if (seen.cited !== (await citedBy(this.#opened))) return true;
    this.#keep({ ...seen, refs: this.#refs });
    return false;
  }

  /** `resumed` means that the dream began earlier and waited for a batch, so it saw the repository as it was then. */
  async record({ resumed, ended }: { resumed: boolean; ended: boolean }): Promise<void> {
    if (!this.#opened.namespace.repo) return;
    const refs = resumed ? (this.#file.read()?.refs ?? '') : this.#refs;
    // The dream may have changed what the notes cite, so their references are looked up again.
    const cited = ended ? await citedBy(this.#opened) : undefined;
    this.#keep({ refs, cited: refs === refsOf(this.#opened) ? cited : undefined });
  }

  #keep(seen: Seen): void {
    const { store } = this.#opened;
    const stored = this.#file.read();
    const isNew = stored?.refs !== seen.refs || stored.cited !== seen.cited;
    if (isNew && existsSync(store.dir) && !store.isErased()) this.#file.write(seen);
  }
}

/** Fingerprints the refs from their files' metadata. git replaces a ref's file whenever it moves the ref. */
function refsOf({ namespace: { repo } }: OpenNamespace): string {
  const checkout = repo && checkoutOf(repo.path);
  if (!checkout) return '';
  const { own, shared } = gitFoldersOf(checkout);
  const files = [
    join(own, 'HEAD'),
    ...['packed-refs', 'shallow'].map((name) => join(shared, name)),
    ...[own, shared].map((folder) => join(folder, 'reftable', 'tables.list')),
    ...['heads', 'remotes'].flatMap((name) => filesBelow(join(shared, 'refs', name))),
  ];
  const lines = files.map((path) => {
    const stats = statSync(path, { throwIfNoEntry: false });
    return `${path} ${stats?.ino} ${stats?.mtimeMs}`;
  });
  return shortDigest([repo.isNamed, ...lines].join('\n'));
}

function filesBelow(folder: string): string[] {
  return entriesOf(folder).flatMap((entry) => {
    const path = join(folder, entry.name);
    return entry.isDirectory() ? filesBelow(path) : [path];
  });
}

/** The digest leaves out the checked-out commit, so that a commit to other files does not change it. */
async function citedBy(opened: OpenNamespace): Promise<string> {
  const { facts } = (await opened.consultRepo(opened.readFolder().folder)) ?? {};
  const lines = [
    ...Object.entries(facts?.references ?? {}).map((reference) => JSON.stringify(reference)),
    ...Object.entries(facts?.files ?? {}).map(([path, { blob }]) => `${path} ${blob}`),
  ];
  return shortDigest([facts?.isNamed, ...lines.sort(compareText)].join('\n'));
}
