import { posix } from 'node:path';
import { blocksOf } from '../../memory/blocks.ts';
import type { Folder } from '../../memory/folder.ts';
import { entriesByNote } from '../../memory/index/entries.ts';
import { inboundLinks } from '../../memory/link-graph.ts';
import { scanLinks } from '../../memory/links.ts';
import { Note } from '../../memory/note.ts';
import { bodyWithout, contextsOf, statementsOf, wordingOf } from '../../memory/statements.ts';
import type { Fixable } from '../../state/finding.ts';
import { type Span, splice, textOf } from '../../text/spans.ts';
import { count } from '../../text/wording.ts';
import { isSaidBy, provenRepeats } from '../../verify/repeats.ts';
import { absorb, DUPLICATE, extraFields, redundantEntries, unreadFields } from './absorb.ts';
import { addsNothing, isSaidIn } from './identical.ts';
import { headingFor, type Listed } from './subject.ts';

const TITLE = /^\s*# +.+/;

/**
 * Merges two notes that the model calls duplicates, so that nothing is lost even if it is wrong. Unless their names
 * show one subject, the whole absorbed note moves over, under a heading that keeps its names.
 */
export function combine(
  folder: Folder,
  keeperPath: string,
  absorbedPath: string,
  claimed: Set<string>,
): Fixable | undefined {
  const entries = entriesByNote(folder);
  const [keeper, absorbed] = [folder.get(keeperPath), folder.get(absorbedPath)];
  if (!keeper || !absorbed) return undefined;
  const all = statementsOf(absorbed);
  const isClaimed = (span: Span): boolean => claimed.has(textOf(absorbed.text, span));
  if (!all.some(isClaimed) || definitionsClash(keeper, absorbed)) return undefined;
  const kept: Listed = { note: keeper, entries: entries.get(keeperPath) ?? [] };
  const copy: Listed = { note: absorbed, entries: entries.get(absorbedPath) ?? [] };

  const isCopy = addsNothing(kept, copy);
  const mayBeLookAlike = !isCopy && statementsWording(keeper) === statementsWording(absorbed);
  const dropped = isCopy || mayBeLookAlike ? provenRepeats(absorbed, keeper, isClaimed) : [];
  const { description = '' } = absorbed;
  const isDescribed = isCopy || isSaidBy(description, [], [absorbed]);
  const parts = [
    isDescribed ? '' : description,
    ...extraFields(keeper, absorbed),
    ...unreadFields(keeper, absorbed).map((part) => `\`\`\`yaml\n${part}\n\`\`\``),
    bodyWithout(absorbed, dropped)
      .replace(TITLE, '')
      .replace(/^\s*\n/, ''),
  ];
  const text = parts.filter(Boolean).join('\n\n');
  const needsHeading = text !== '' && (!isCopy || endsUnderContext(keeper));
  const addition = needsHeading ? section(keeper, headingFor(copy, keeper), text) : text;
  if (posix.dirname(keeperPath) !== posix.dirname(absorbedPath) && scanLinks(addition).length > 0) return undefined;
  if (needsHeading && !isHeadingAfter(keeper)) return undefined;

  const isSaid = (hook: string): boolean => isSaidIn(kept, hook) || isSaidIn({ note: absorbed, entries: [] }, hook);
  const redundant = redundantEntries(kept.entries, copy.entries, isSaid);
  const inbound = inboundLinks(folder, [absorbedPath]).get(absorbedPath) ?? [];
  const fix = absorb(folder, { keeper, absorbed, addition, inbound, redundant });
  if (!fix) return undefined;
  const hold = mayBeLookAlike
    ? `it has the text of ${keeperPath}, but its names or header differ, so it may be about something else`
    : undefined;
  const message =
    dropped.length === 0
      ? `Merged into ${keeperPath}, which Claude says is on the same subject. Its text moved over word for word.`
      : `Merged into ${keeperPath}, which already makes ${dropped.length} of its ${count(all.length, 'statement')}.${dropped.length < all.length ? ' The rest moved over word for word.' : ''}`;
  const finding = { rule: DUPLICATE.rule, note: absorbedPath, line: 1, message, evidence: [] };
  return { ...finding, fix: { ...fix, level: 'stated', ...(hold && { hold }) } };
}

function statementsWording(note: Note): string {
  return statementsOf(note)
    .map((span) => wordingOf(textOf(note.text, span)))
    .sort()
    .join('\n');
}

/** In one file, the first definition of a label would take over the other note's links. */
function definitionsClash(keeper: Note, absorbed: Note): boolean {
  const definitions = ({ body }: Note): string[][] =>
    Array.from(body.matchAll(/^ {0,3}\[([^\]]+)\]:\s*(.*)/gm), ([, label = '', to = '']) => [label.toLowerCase(), to]);
  const kept = definitions(keeper);
  return definitions(absorbed).some(([label, to]) => kept.some((other) => other[0] === label && other[1] !== to));
}

/** Whether text added at the end would be read under a subheading or an introduction of the keeper. */
function endsUnderContext(keeper: Note): boolean {
  const extended = new Note(keeper.path, `${keeper.text}\n\nText.`);
  return [...contextsOf(extended, blocksOf(extended)).values()].at(-1)?.length !== 0;
}

/** An unclosed fence or comment would swallow the heading. */
function isHeadingAfter(keeper: Note): boolean {
  return new Note(keeper.path, `${keeper.text}\n\n# End`).outline.headings.length > keeper.outline.headings.length;
}

/** The section ends all of the keeper's own but for its title, and the headings of `text` go below its heading. */
function section(keeper: Note, heading: string, text: string): string {
  const topLevel = keeper.outline.headings.filter(({ depth }) => depth === 1).length;
  const level = topLevel > Number(TITLE.test(keeper.body)) ? 1 : 2;
  const { headings } = new Note(keeper.path, text).outline;
  const shift = Math.max(0, level + 1 - Math.min(...headings.map(({ depth }) => depth)));
  const demotions = headings.map(({ start, end, depth }) => {
    const words = text.slice(start, end).replace(/^#+\s*|\r?\n\s*[=-]+\s*$/g, '');
    return { start, end, text: `${'#'.repeat(Math.min(6, depth + shift))} ${words}` };
  });
  return `${'#'.repeat(level)} ${heading}\n\n${splice(text, demotions)}`;
}
