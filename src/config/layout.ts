import { DEFAULT_LAYOUT, isAppendOnly, type Layout, PRESETS } from '../memory/layout.ts';
import { withoutExtension } from '../memory/note.ts';
import type { Overrides } from './schema.ts';

/** A preset replaces the inherited layout. Other keys override their base, except that globs are added to it. */
export function layoutFrom(own: Overrides['layout'], inherited: Layout | undefined): Layout | undefined {
  if (!own) return inherited;
  const base = own.preset ? PRESETS[own.preset] : (inherited ?? DEFAULT_LAYOUT);
  const { lines = base.budget.lines, ...size } = own.budget ?? {};
  const { bytes, characters } = size.bytes || size.characters ? size : base.budget;
  return {
    ...base,
    ...(own.index && { index: own.index, needsIndex: true }),
    budget: { ...(lines && { lines }), ...(bytes && { bytes }), ...(characters && { characters }) },
    appendOnly: [...base.appendOnly, ...(own.appendOnly ?? [])],
  };
}

/** The index and its pages must stay writable, or the index could not be kept within its budget. */
export function layoutFault(layout: Layout): string | undefined {
  const pages = ['more', 'details'].map((kind) => `${withoutExtension(layout.index)}-${kind}.md`);
  const covered = [layout.index, ...pages].find((path) => isAppendOnly(path, layout));
  return covered && `makes ${covered} append-only, but memdream has to write the index and its pages. Narrow the glob.`;
}
