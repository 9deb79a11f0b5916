import type { Block } from '../../memory/blocks.ts';
import { type Edit, replacements } from '../../memory/edits.ts';
import type { Folder } from '../../memory/folder.ts';
import { describeBudget, describeSize, fits, measure, roomIn } from '../../memory/index/budget.ts';
import type { Entry } from '../../memory/index/entries.ts';
import { pointTo } from '../../memory/index/move.ts';
import { DETAILS, firstPage, MORE, moveToPages } from '../../memory/index/pages.ts';
import { shrink } from '../../memory/index/shrink.ts';
import { Note } from '../../memory/note.ts';
import type { Finding, Fixable } from '../../state/finding.ts';
import { fewest } from '../../text/lists.ts';
import { lineSpans, splice, textOf } from '../../text/spans.ts';
import { count } from '../../text/wording.ts';
import { defineKind } from '../kind.ts';

/** Room reserved in the index for the lines that link to its pages. */
const POINTER_ROOM = { lines: 3, bytes: 700, characters: 700 };

export const OVER_BUDGET = defineKind('index-over-budget', { title: 'Index fitted', isSingular: true });

export function reportBudget({ index, layout: { budget } }: Folder): Finding[] {
  if (!index || fits(index.text, budget)) return [];
  const lines = lineSpans(index.text);
  const loaded = fewest(lines.length, (n) => !fits(index.text.slice(0, lines[n]?.end), budget));
  const message = `It has ${describeSize(index.text, budget)}, and only ${describeBudget(budget)} load. From this line on, the agent does not see it.`;
  return [{ rule: OVER_BUDGET.rule, note: index.path, line: loaded + 1, message, evidence: [] }];
}

/** Brings the index within its budget. Text that is taken out moves verbatim into pages that the index links to. */
export function fitIndex(folder: Folder, key: string, isFinished: (entry: Entry) => boolean = () => false): Fixable[] {
  const { index } = folder;
  const [over] = reportBudget(folder);
  if (!index || !over) return [];
  const { budget } = folder.layout;
  const { blocks, shortened, moved, splices } = shrink(folder, index, roomIn(budget, POINTER_ROOM), isFinished);
  const edits: Edit[] = [
    ...moveToPages(folder, index, DETAILS, blocks, (block) => shortened.has(block)),
    ...moveToPages(folder, index, MORE, blocks, (block) => moved.has(block)),
    ...replacements(index.path, index.text, splices),
  ];

  let text = splice(index.text, splices);
  for (const [kind, gone] of [
    [DETAILS, [...shortened.keys()]],
    [MORE, [...moved]],
  ] as const) {
    if (gone.length === 0) continue;
    const topics = kind === MORE ? topicsOf(index, gone) : [];
    const pointer = pointTo(new Note(index.path, text), kind, firstPage(folder, kind), topics);
    edits.push(...replacements(index.path, text, [pointer]));
    text = splice(text, [pointer]);
  }
  const movedLines = measure([...moved].map((block) => textOf(index.text, block)).join('')).lines;
  const what = [
    ...(shortened.size > 0 ? [`${count(shortened.size, 'long hook')} moved to ${firstPage(folder, DETAILS)}`] : []),
    ...(moved.size > 0 ? [`${count(movedLines, 'line')} moved to ${firstPage(folder, MORE)}`] : []),
  ];
  const message = `From ${describeSize(index.text, budget)} to ${describeSize(text, budget)}: ${what.length > 0 ? `${what.join(' and ')}, word for word` : 'blank lines went'}.`;
  return [{ ...over, message, fix: { edits, level: 'structure', keys: [`index-over-budget:${key}`] } }];
}

/** The sections that moved, so that the agent knows when the page is worth opening. */
function topicsOf(index: Note, moved: readonly Block[]): string[] {
  const starts = new Set(moved.flatMap((block) => [block, ...block.parents]).map((block) => block.start));
  const sections = index.outline.headings.filter((heading) => heading.depth > 1 && starts.has(heading.start));
  return [...new Set(sections.map((heading) => heading.text.replace(/[[\]`<\r\n]/g, '')))];
}
