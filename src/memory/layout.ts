import { isDeepStrictEqual } from 'node:util';
import { matchesGlob } from '../text/glob.ts';
import { INDEX_BUDGET, type IndexBudget } from './index/budget.ts';

/** How an agent arranges its memory folder. Plain data, so that it can be stored. */
export interface Layout {
  /** The index's file name. The index is always at the top of the folder. */
  index: string;
  budget: IndexBudget;
  /** If true, a dream creates the index when it is missing. */
  needsIndex: boolean;
  /** Whether the first note of an empty folder gets frontmatter. Later ones follow the others. */
  frontmatter: boolean;
  /** Globs of the notes that only the agent writes to. */
  appendOnly: string[];
  /** The one directory that holds notes, when the folder holds much else. */
  notesIn?: string;
}

export const DAILY_LOG = '????-??-??*.md';

export const DEFAULT_LAYOUT: Layout = {
  index: 'MEMORY.md',
  budget: INDEX_BUDGET,
  needsIndex: true,
  frontmatter: true,
  appendOnly: [],
};

export const PRESET_NAMES = ['claude-code', 'memory-tool', 'openclaw'] as const;
export type PresetName = (typeof PRESET_NAMES)[number];

export const PRESETS: Record<PresetName, Layout> = {
  'claude-code': DEFAULT_LAYOUT,
  // The agent lists the directory and views files, so an index is optional. The tool truncates long files.
  'memory-tool': { ...DEFAULT_LAYOUT, budget: { characters: 16_000 }, needsIndex: false, frontmatter: false },
  openclaw: {
    ...DEFAULT_LAYOUT,
    budget: { characters: 20_000 },
    frontmatter: false,
    appendOnly: [`memory/**/${DAILY_LOG}`],
    notesIn: 'memory',
  },
};

/** Returns undefined for the default layout, which stored records leave out. */
export function unlessDefault(layout: Layout): Layout | undefined {
  return isDeepStrictEqual(layout, DEFAULT_LAYOUT) ? undefined : layout;
}

export function isIndexPath(path: string, { index }: Layout): boolean {
  return path.toLowerCase() === index.toLowerCase();
}

export function isAppendOnly(path: string, { appendOnly }: Layout): boolean {
  return appendOnly.some((glob) => matchesGlob(path, glob));
}

/** Whether a file or directory is part of the memory: the index, one of its pages, or where the notes are. */
export function isInMemory(path: string, layout: Layout): boolean {
  if (layout.notesIn === undefined || `${path}/`.startsWith(`${layout.notesIn}/`)) return true;
  return isIndexPath(path.replace(/-(?:more|details)(?:-\d+)?(?=\.md$)/, ''), layout);
}

export function isWritable(path: string, layout: Layout): boolean {
  return isInMemory(path, layout) && !isAppendOnly(path, layout);
}
