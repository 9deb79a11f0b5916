import type { Folder } from '../memory/folder.ts';
import type { Entry } from '../memory/index/entries.ts';
import { type Listing, listingKey, listingsByNote, wholeText } from '../memory/index/listings.ts';
import { scanLinks } from '../memory/links.ts';
import { unpackDigests } from '../text/digest.ts';
import type { Ledger, State } from './state.ts';

/** What came of reading a note against its description and index lines. It is dropped when someone edits the note. */
export interface EntryCheck {
  /** Packed digests of the index lines and merges that were read, and of the lines that memdream made of them. */
  read: string;
  /** The note follows a piece of work, so a correction to it may show that the work has ended, or begun again. */
  tracksWork?: boolean | undefined;
  /** The words that show the work to be over. Set only if the index lines hold nothing that lasts. */
  finished?: { quote: string; source: 'note' | 'repository' } | undefined;
  /** The number of dreams in a row in which the model gave no usable reply. */
  failures?: number | undefined;
}

/** The key by which a person's wish to keep a note's entry in the index is remembered. */
export function finishedKey(path: string): string {
  return `finished-work:${path}`;
}

/** Whether an entry, as it reads now, was found to tell only of finished work, in every note that it links to. */
export function isFinished({ ledger, refused }: Pick<State, 'ledger' | 'refused'>, entry: Entry): boolean {
  const key = listingKey(entry);
  const targets = new Set(scanLinks(wholeText(entry)).map(({ target }) => target));
  const finished: string[] = [];
  for (const path in ledger) {
    const check = ledger[path]?.entries;
    if (check?.finished && check.read.includes(key)) finished.push(path);
  }
  const agreed = finished.filter((path) => !refused.includes(finishedKey(path)));
  return targets.size > 0 && agreed.length >= Math.max(targets.size, finished.length);
}

export function hasReadAll(check: EntryCheck, listings: Listing[] = []): boolean {
  return listings.every((listing) => check.read.includes(listingKey(listing)));
}

/** Records memdream's own changes to a folder. The notes and index lines that it writes need no reading. */
export function addOwnListings(ledger: Ledger, before: Folder, after: Folder): void {
  const written = after.notes.filter(({ path }) => !before.get(path));
  if (written.length === 0 && !Object.values(ledger).some(({ entries }) => entries)) return;
  const [old, now] = [listingsByNote(before), listingsByNote(after)];
  for (const { path } of after.notes) {
    const record = ledger[path];
    if (record && !before.get(path)) record.entries ??= { read: '' };
    if (!record?.entries || (before.get(path) && !hasReadAll(record.entries, old.get(path)))) continue;
    const keys = (now.get(path) ?? []).map(listingKey);
    record.entries.read = [...new Set([...unpackDigests(record.entries.read), ...keys])].join('');
  }
}
