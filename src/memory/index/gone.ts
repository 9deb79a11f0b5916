import { type Note, withoutExtension } from '../note.ts';
import type { PageKind } from './pages.ts';

export const GONE: PageKind = {
  suffix: 'gone',
  title: 'Entries without a note',
  hook: 'what the index said of notes that are gone',
};

export function isGonePage({ path, role, layout }: Note): boolean {
  return path.startsWith(`${withoutExtension(layout.index)}-${GONE.suffix}`) && role === 'page';
}
