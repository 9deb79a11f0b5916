import { shortDigest } from '../../text/digest.ts';
import { groupBy } from '../../text/lists.ts';
import { linesAround, textOf } from '../../text/spans.ts';
import { claimKeys } from '../claims.ts';
import type { Folder } from '../folder.ts';
import { linkedPath } from '../link-graph.ts';
import { scanLinks } from '../links.ts';
import type { Entry } from './entries.ts';

/**
 * An index line that links to a note anywhere in it, as seen from that note. Its span includes the lines that continue
 * it or are nested under it, and its hook is all of its text but the links.
 */
export interface Listing extends Entry {
  path: string;
}

const STARTS_BLOCK = /^\s*(?:$|[-*+]\s|\d+[.)]\s|[#|]|```|~~~|<!--|\[)/;

/** The listings of the index and its pages, by the path that they link to. */
export function listingsByNote(folder: Folder): Map<string, Listing[]> {
  const listings = folder.indexFiles.flatMap((file) => {
    const seen = new Set<string>();
    return file.links.flatMap((link): Listing[] => {
      const path = linkedPath(folder, { from: file, link });
      const start = Math.max(linesAround(file.text, link).start, Number(file.text[0] === '\ufeff'));
      if (path === undefined || link.form === 'definition' || seen.has(`${start} ${path}`)) return [];
      seen.add(`${start} ${path}`);
      const text = wholeText({ file, start });
      const links = scanLinks(text);
      const hook = links.reduceRight((rest, each) => rest.slice(0, each.start) + rest.slice(each.end), text);
      return [{ path, file, link, start, end: start + text.length, hook, plain: links.length === 1 }];
    });
  });
  return groupBy(listings, ({ path }) => path);
}

/** The line that begins at `start`, with the lines that continue it or are nested under it. */
export function wholeText({ file: { text }, start }: Pick<Entry, 'file' | 'start'>): string {
  const indentOf = (line: string): number => line.search(/\S/);
  let { end } = linesAround(text, { start, end: start });
  const first = text.slice(start, end);
  for (let at = end; at < text.length && !/^\s*[#|]/.test(first); ) {
    const line = textOf(text, linesAround(text, { start: at, end: at }));
    const belongs = indentOf(line) > indentOf(first) || (at === end && !STARTS_BLOCK.test(line));
    at += line.length;
    if (belongs) end = at;
    else if (line.trim() !== '') break;
  }
  return text.slice(start, end);
}

/** Identifies a listing wherever it moves, and whatever its links' addresses become. */
export function listingKey(listing: Pick<Entry, 'file' | 'start'>): string {
  return shortDigest(claimKeys(wholeText(listing)).join(''));
}
