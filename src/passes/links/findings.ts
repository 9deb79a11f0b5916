import { posix } from 'node:path';
import { type Edit, replacements } from '../../memory/edits.ts';
import type { Folder } from '../../memory/folder.ts';
import { fragmentFor } from '../../memory/headings.ts';
import { entryAt } from '../../memory/index/entries.ts';
import { type BrokenLink, brokenLinks, type PlacedLink } from '../../memory/link-graph.ts';
import { readdress } from '../../memory/links.ts';
import { isRulePath } from '../../memory/note.ts';
import type { Finding, Fix, Fixable } from '../../state/finding.ts';
import { groupBy } from '../../text/lists.ts';
import { lineNumber, linesAround, type Splice, textOf } from '../../text/spans.ts';
import { count } from '../../text/wording.ts';
import { defineKind } from '../kind.ts';
import { type LinkKnowledge, mayNameUnread, meantPath, type Repair, Repairer, repairableLinks } from './repairer.ts';

export const BROKEN_LINK = defineKind('broken-link', { title: 'Link repair' });
export const DEAD_ENTRY = defineKind('dead-entry', { title: 'Dead index entry', needsAcceptance: true });

/** One finding for each broken link, with what is known about it. */
export function reportLinks(folder: Folder, knowledge: LinkKnowledge): Finding[] {
  const repairer = new Repairer(folder, knowledge);
  return brokenLinks(folder).map((broken) => ({
    ...placeOf(broken),
    message: `${written(broken)} ${diagnosis(broken, repairer.repair(broken))}`,
  }));
}

/**
 * Makes one fix for all links that are broken in the same way. A link that cannot be repaired stays, as it may be a
 * placeholder. Only the index loses its links to missing notes, and only once no model request is outstanding.
 */
export function repairLinks(folder: Folder, knowledge: LinkKnowledge, awaitingModel: boolean): Fixable[] {
  const repairer = new Repairer(folder, knowledge);
  return repairableLinks(folder).flatMap(([key, group]): Fixable[] => {
    const first = group[0] as BrokenLink;
    const repair = repairer.repair(first);
    if (repair.kind === 'certain' || repair.kind === 'decided') {
      const edits = spliceLinks(group, (broken) => retarget(folder, broken, repair));
      const message = `${count(group.length, 'link')} to ${named(first)} now ${group.length > 1 ? 'lead' : 'leads'} to ${repair.path}${repair.heading ? `#${repair.heading}` : ''}: ${repair.because}.`;
      const level = repair.kind === 'certain' ? 'structure' : 'stated';
      return edits.length > 0
        ? [{ ...placeOf(first), message, fix: { edits, level, keys: [`broken-link:${key}:${repair.path}`] } }]
        : [];
    }
    const dead =
      repair.kind === 'unknown' && (!awaitingModel || repairer.verdictOn(first)) ? deadEntries(folder, group) : [];
    if (!dead[0]) return [];
    const message = `The index linked to ${named(first)}, which is gone.`;
    const fix: Fix = { edits: spliceLinks(dead, drop), level: 'structure', keys: [`dead-entry:${key}`] };
    return [{ ...placeOf(dead[0]), rule: DEAD_ENTRY.rule, message, fix }];
  });
}

function placeOf({ from, link }: BrokenLink): Omit<Finding, 'message'> {
  return { rule: BROKEN_LINK.rule, note: from.path, line: lineNumber(from.text, link.start), evidence: [] };
}

function named({ link, resolution }: BrokenLink): string {
  return resolution.kind === 'found' ? `${link.target}#${link.heading}` : link.target;
}

function written({ from, link }: BrokenLink): string {
  const address = textOf(from.text, link.address);
  return link.form === 'wiki' ? `[[${address}]]` : `(${address})`;
}

function diagnosis({ resolution }: BrokenLink, repair: Repair): string {
  if (repair.kind === 'ambiguous')
    return `is ambiguous: it could mean ${repair.options.slice(0, 5).join(' or ')}. Name one of them.`;
  const fault = resolution.kind === 'found' ? `names no heading of ${resolution.path}.` : 'leads to no note.';
  if (repair.kind !== 'unknown') return `${fault} It should be ${repair.heading ?? repair.path}: ${repair.because}.`;
  return resolution.kind === 'found' ? fault : `${fault} Write that note, or correct the name.`;
}

/** The edits that make one splice for each link, grouped by the file that contains it. */
export function spliceLinks<T extends PlacedLink>(links: T[], spliceFor: (link: T) => Splice): Edit[] {
  return [...groupBy(links, ({ from }) => from.path)].flatMap(([path, group]) =>
    replacements(path, group[0]?.from.text ?? '', group.map(spliceFor)),
  );
}

function retarget(folder: Folder, { from, link }: BrokenLink, to: { path: string; heading?: string }): Splice {
  const [, name = '', fragment = ''] = /^([^#]*)(.*)$/s.exec(textOf(from.text, link.address)) ?? [];
  const address = to.heading
    ? `${name}#${fragmentFor(link.form, to.heading)}`
    : folder.catalog.address(from.path, link, to.path) + fragment;
  return readdress(from.text, link, address);
}

/**
 * The index links that can be removed. A link into an unknown directory probably means a project file, so it stays. A
 * link inside a sentence stays while notes have the same link, since it may be a placeholder.
 */
function deadEntries(folder: Folder, group: BrokenLink[]): BrokenLink[] {
  const listed = group.filter(({ from }) => from.role === 'index' || from.role === 'page');
  return listed.filter((broken) => {
    const { from, link, resolution } = broken;
    const inMemory = folder.catalog.hasDirectory(posix.dirname(meantPath(broken))) && !isRulePath(link.target);
    const gone = resolution.kind === 'missing' && inMemory && !mayNameUnread(folder, link);
    return gone && (listed.length === group.length || entryAt(from, link) !== undefined);
  });
}

/** Removes a plain entry whole. On any other line, or one with indented lines below it, the label is kept as text. */
function drop({ from, link }: BrokenLink): Splice {
  const line = linesAround(from.text, link);
  const [own = 0, next = 0] = [line.start, line.end].map((at) => from.text.slice(at, at + 80).search(/[^ \t]/));
  const entry = entryAt(from, link);
  if (entry?.plain && next <= own) return { start: entry.start, end: entry.end, text: '' };
  return link.form === 'definition' ? { ...line, text: '' } : { start: link.start, end: link.end, text: link.label };
}
