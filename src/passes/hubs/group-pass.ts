import { normaliseName } from '../../memory/catalog.ts';
import { freePath } from '../../memory/conventions.ts';
import { stem } from '../../memory/note.ts';
import type { HubRecord, Wiki } from '../../state/wiki.ts';
import { isSupportedName } from '../../verify/name.ts';
import type { Pass, PassContext, PassResult } from '../pass.ts';
import { heldEpisodes, topicsPass } from '../topics/pass.ts';
import { group, looseNotes } from './group.ts';

const SMALL_FOLDER = 40;
const MIN_MEMBERS = 4;
const NOTES_PER_GROUPING = 400;

/** Assigns new notes to hubs, which the hubs pass then writes. */
export const groupPass: Pass = { kinds: [], needs: [topicsPass], run: assignToHubs };

async function assignToHubs(context: PassContext): Promise<PassResult> {
  const { plan, state } = context;
  if (heldEpisodes(context).size > 0) return 'unfinished';
  if (plan.folder.notes.length < SMALL_FOLDER && plan.folder.hubs.length === 0) return 'done';
  state.wiki ??= { hubs: [], grouped: [] };
  const { wiki } = state;
  for (const { path, title = stem(path) } of plan.folder.hubs) {
    if (!wiki.hubs.some((record) => record.path === path)) wiki.hubs.push({ path, title, assigned: [], joining: [] });
  }
  await groupNewNotes(context, wiki);
  return 'done';
}

/** Whether the hub exists or is still to be written. A hub that was pinned, deleted, undone or rejected is closed. */
export function isOpen({ plan }: PassContext, { path, joining }: HubRecord): boolean {
  const file = plan.folder.get(path);
  return file ? file.role === 'hub' && !file.pinned : joining.length > 0 && !plan.policy.isRejected(`hub:${path}`);
}

async function groupNewNotes(context: PassContext, wiki: Wiki): Promise<void> {
  const { model, state } = context;
  const grouped = new Set(wiki.grouped);
  for (;;) {
    const { folder } = context.plan;
    const open = wiki.hubs.filter((record) => isOpen(context, record));
    const loose = looseNotes(folder, wiki.hubs);
    const fresh = loose.filter(({ path }) => !grouped.has(path));
    if (fresh.length < (open.length > 0 ? 1 : MIN_MEMBERS)) return;

    context.progress('Grouping notes');
    const shown = [...fresh, ...loose.filter(({ path }) => grouped.has(path))].slice(0, NOTES_PER_GROUPING);
    const gone = wiki.hubs.filter((record) => !open.includes(record));
    const answer = await context.round(() => group(folder, shown, { open, gone }, model));
    if (answer.kind === 'failed') failed(context, '.', `Notes not grouped into hubs: ${answer.reason}`);
    if (answer.kind !== 'answered') return;

    for (const { title, notes } of answer.value) {
      const paths = notes.map((note) => note.path);
      const path = freePath(folder, `hub ${title.replaceAll('/', ' ')}`);
      const known = wiki.hubs.find(
        (record) => normaliseName(record.title) === normaliseName(title) || record.path === path,
      );
      const mayCreate =
        folder.notes.length >= SMALL_FOLDER &&
        paths.length >= MIN_MEMBERS &&
        paths.some((each) => !grouped.has(each)) &&
        isSupportedName(title, notes) &&
        !state.deleted.some((deletion) => deletion.path === path);
      if (!known && mayCreate) wiki.hubs.push({ path, title, assigned: paths, joining: [...paths] });
      if (known && isOpen(context, known)) {
        known.assigned.push(...paths);
        known.joining.push(...paths);
      }
    }
    for (const { path } of shown) grouped.add(path);
    wiki.grouped = [...grouped].filter((path) => folder.get(path));
  }
}

export function failed({ problems }: PassContext, file: string, what: string): void {
  problems.push({ rule: 'hub-failed', file, message: `${what}. Run again.` });
}
