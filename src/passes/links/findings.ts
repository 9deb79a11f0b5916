import { type Edit, replacements } from '../../memory/edits.ts';
import type { Folder } from '../../memory/folder.ts';
import { fragmentFor } from '../../memory/headings.ts';
import { GONE } from '../../memory/index/gone.ts';
import { firstPage } from '../../memory/index/pages.ts';
import type { BrokenLink, PlacedLink } from '../../memory/link-graph.ts';
import { readdress } from '../../memory/links.ts';
import type { Finding, Fix, Fixable } from '../../state/finding.ts';
import { groupBy } from '../../text/lists.ts';
import { lineNumber, type Splice, textOf } from '../../text/spans.ts';
import { count } from '../../text/wording.ts';
import { defineKind } from '../kind.ts';
import { deadLinks, retire } from './dead-entries.ts';
import { type LinkKnowledge, linkKey, type Repair, Repairer } from './repairer.ts';

export const BROKEN_LINK = defineKind('broken-link', { title: 'Link repair' });
export const DEAD_ENTRY = defineKind('dead-entry', { title: 'Dead index entry', needsAcceptance: true });

/** Each change costs a pass over its files, so a file with more repairs than this has them made together. */
const MOST_SEPARATE_REPAIRS = 50;

interface Retarget {
  key: string;
  links: BrokenLink[];
  repair: Extract<Repair, { path: string }>;
}

/** One finding for each broken link, with what is known about it. */
export function reportLinks(folder: Folder, knowledge: LinkKnowledge): Finding[] {
  const repairer = new Repairer(folder, knowledge);
  return repairer.broken.map((broken) => ({
    ...placeOf(broken),
    message: `${written(broken)} ${diagnosis(broken, repairer.repair(broken))}`,
    about: written(broken),
  }));
}

/**
 * Makes one fix for all links that are broken in the same way. A link that cannot be repaired stays, as it may be a
 * placeholder. Only the index loses its links to missing notes, and only once no model request is outstanding.
 */
export function repairLinks(
  folder: Folder,
  knowledge: LinkKnowledge,
  awaitingModel: boolean,
  wasRejected: (key: string) => boolean = () => false,
): Fixable[] {
  const repairer = new Repairer(folder, knowledge);
  const retargets: Retarget[] = [];
  const dead: BrokenLink[][] = [];
  for (const [key, links] of repairer.repairable) {
    const first = links[0] as BrokenLink;
    const repair = repairer.repair(first);
    if ('path' in repair) retargets.push({ key: `broken-link:${key}:${repair.path}`, links, repair });
    else if (repair.kind === 'unknown' && (!awaitingModel || repairer.verdictOn(first)))
      dead.push(deadLinks(folder, links));
  }
  const retiring = dead.filter(([first]) => first && !wasRejected(deadKey(first)));
  const changes = inChanges(retargets.filter(({ key }) => !wasRejected(key)));
  return [...retirement(folder, retiring), ...changes.flatMap((change) => retargeting(folder, change))];
}

function inChanges(retargets: Retarget[]): Retarget[][] {
  const filesOf = ({ links }: Retarget): string[] => [...new Set(links.map(({ from }) => from.path))];
  const repairs = groupBy(retargets.flatMap(filesOf), String);
  const isCrowded = (path: string): boolean => (repairs.get(path)?.length ?? 0) > MOST_SEPARATE_REPAIRS;
  return [...groupBy(retargets, (each) => (filesOf(each).some(isCrowded) ? each.repair.kind : each.key)).values()];
}

function retargeting(folder: Folder, change: Retarget[]): Fixable[] {
  const links = change.flatMap(({ links, repair }) => links.map((broken) => ({ ...broken, repair })));
  const edits = spliceLinks(links, (each) => retarget(folder, each, each.repair));
  const [first] = links;
  if (!first || edits.length === 0) return [];
  const { path, heading, because, kind } = first.repair;
  const lead = links.length > 1 ? 'lead' : 'leads';
  const to = `${path}${heading ? `#${heading}` : ''}`;
  const message =
    change.length === 1
      ? `${count(links.length, 'link')} to ${named(first)} now ${lead} to ${to}: ${because}.`
      : `Repaired ${count(links.length, 'link')}. The first, to ${named(first)}, now leads to ${to}: ${because}.`;
  const fix: Fix = { edits, level: kind === 'certain' ? 'structure' : 'stated', keys: change.map(({ key }) => key) };
  return [{ ...placeOf(first), message, fix }];
}

/** All dead entries leave in one change, because they go to one page. */
function retirement(folder: Folder, groups: BrokenLink[][]): Fixable[] {
  const firsts = groups.flatMap(([first]) => first ?? []);
  const [first] = firsts;
  if (!first) return [];
  const { edits, moved } = retire(folder, groups.flat());
  const others = firsts.length > 1 ? ` and ${count(firsts.length - 1, 'other note')}, which are` : ', which is';
  const kept =
    moved > 0 ? ` ${count(moved, 'entry', 'entries')} moved to ${firstPage(folder, GONE)}, word for word.` : '';
  const message = `The index linked to ${named(first)}${others} gone.${kept}`;
  const fix: Fix = { edits, level: 'structure', keys: firsts.map(deadKey) };
  return [{ ...placeOf(first), rule: DEAD_ENTRY.rule, message, fix }];
}

function deadKey(broken: BrokenLink): string {
  return `dead-entry:${linkKey(broken)}`;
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
