import { shortDigest } from '../text/digest.ts';
import { lineSpans, type Span, textOf } from '../text/spans.ts';
import type { Folder } from './folder.ts';
import { encodeLike } from './header.ts';
import { asTitle } from './index/entries.ts';
import { scanLinks } from './links.ts';
import { HUB_MARK, type Note, stem } from './note.ts';

export interface Theme {
  claim: string;
  quotes: { note: string; quote: string }[];
}

/** The lines of a hub that memdream wrote and may change. A note that no longer exists has the path ''. */
export interface HubParts {
  themes: (Theme & { lines: Span[] })[];
  members: { note: string; line: Span }[];
}

export const THEMES_HEADING = '## What keeps recurring';
export const MEMBERS_HEADING = '## Notes';

/** The comment holds a digest of the theme's text. Once someone rewords it, the line is left alone. */
const THEME_LINE = /^[-*+] (.+) <!-- theme (\S+) -->$/;
const QUOTE = /^[ \t]+[-*+] (\[.*?\]\(\S+\)): “(.+)”$/;
const MEMBER = /^[-*+] (\[(?:[^\]\\]|\\.)*\]\(\S+\))$/;

export function partsOf(folder: Folder, hub: Note): HubParts {
  const target = (source: string): string => {
    const [link] = scanLinks(source);
    const resolution = link && folder.catalog.resolve(hub.path, link);
    return resolution && 'path' in resolution ? resolution.path : '';
  };
  const parts: HubParts = { themes: [], members: [] };
  let theme: HubParts['themes'][number] | undefined;
  let section = '';
  for (const line of lineSpans(hub.text, hub.header.end)) {
    const text = textOf(hub.text, line).trimEnd();
    const [, claim, checksum] = THEME_LINE.exec(text) ?? [];
    const [, source, quote] = QUOTE.exec(text) ?? [];
    const [, member] = MEMBER.exec(text) ?? [];
    if (/^\S/.test(text)) theme = undefined;
    if (text.startsWith('#')) section = text;
    if (claim && checksum === shortDigest(claim)) {
      theme = { claim, quotes: [], lines: [line] };
      parts.themes.push(theme);
    } else if (theme && source && quote) {
      theme.quotes.push({ note: target(source), quote });
      theme.lines.push(line);
    } else if (member && section === MEMBERS_HEADING && isOwnListing(folder, hub, member))
      parts.members.push({ note: target(member), line });
  }
  return parts;
}

/** A link with a custom label, or one that points outside the folder, was added by hand. */
function isOwnListing(folder: Folder, hub: Note, source: string): boolean {
  const [link] = scanLinks(source);
  if (!link || folder.catalog.resolve(hub.path, link).kind === 'elsewhere') return false;
  return !link.label.includes(' ') || link.label === asTitle(stem(link.target));
}

export function emptyHub(title: string): string {
  const description = encodeLike('', `${title}: the notes on it, and what recurs in them`);
  return `---\n${HUB_MARK.key}: ${HUB_MARK.value}\ndescription: ${description}\n---\n\n# ${title}\n\n${THEMES_HEADING}\n\n${MEMBERS_HEADING}\n\n`;
}

export function themeLines(folder: Folder, hub: string, { claim, quotes }: Theme): string {
  const lines = quotes.map(({ note, quote }) => `  - ${linkTo(folder, hub, note)}: “${quote}”\n`);
  return `- ${claim} <!-- theme ${shortDigest(claim)} -->\n${lines.join('')}`;
}

export function memberLine(folder: Folder, hub: string, note: string): string {
  return `- ${linkTo(folder, hub, note)}\n`;
}

/** The label is the file name, because a copied title would go stale when the note is corrected. */
function linkTo(folder: Folder, hub: string, note: string): string {
  return `[${asTitle(stem(note))}](${folder.catalog.address(hub, { form: 'inline', target: note }, note)})`;
}
