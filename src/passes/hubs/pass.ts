import { normaliseName } from '../../memory/catalog.ts';
import { freePath } from '../../memory/conventions.ts';
import type { Folder } from '../../memory/folder.ts';
import { stem } from '../../memory/note.ts';
import type { HubRecord, Wiki } from '../../state/wiki.ts';
import { count } from '../../text/wording.ts';
import { isSupportedName } from '../../verify/name.ts';
import { faultIn } from '../../verify/theme.ts';
import { mergePass } from '../merge/pass.ts';
import type { Pass, PassContext, PassResult } from '../pass.ts';
import { heldEpisodes } from '../topics/pass.ts';
import { group, looseNotes } from './group.ts';
import { askThemes, digestOf, followSources, HUB, hubFinding, membersOf, STALE_HUB } from './hub.ts';

const SMALL_FOLDER = 40;
const MIN_MEMBERS = 4;
const NOTES_PER_GROUPING = 400;

export const hubsPass: Pass = {
  kinds: [HUB, STALE_HUB],
  check: ({ folder }) => followSources(folder),
  needs: [mergePass],
  run: writeHubs,
  follow: ({ plan }) => followSources(plan.folder),
};

/** Puts new notes in hubs, and rewrites each hub whose notes changed. Suspected or held notes are not quoted. */
async function writeHubs(context: PassContext): Promise<PassResult> {
  const { model, plan, state } = context;
  if (heldEpisodes(context).size > 0) return 'unfinished';
  if (plan.folder.notes.length < SMALL_FOLDER && plan.folder.hubs.length === 0) return 'done';
  state.wiki ??= { hubs: [], grouped: [] };
  const { wiki } = state;
  for (const { path, title = stem(path) } of plan.folder.hubs) {
    if (!wiki.hubs.some((record) => record.path === path)) wiki.hubs.push({ path, title, assigned: [], joining: [] });
  }
  await groupNewNotes(context, wiki);
  if (model.deferred) return 'unfinished';

  const due = wiki.hubs
    .filter((record) => isOpen(context, record) && !context.isInQuestion(record.path))
    .map((record) => {
      const members = membersOf(plan.folder, record);
      return { record, read: digestOf(members), sources: members.filter(({ path }) => !context.isInQuestion(path)) };
    })
    .filter(({ record, read, sources }) => sources.length > 1 && read !== record.read);
  if (due.length > 0) context.progress(`Writing ${count(due.length, 'hub')}`);
  const answers = await Promise.all(due.map(({ record, sources }) => askThemes(plan.folder, record, sources, model)));
  for (const [i, { record, read }] of due.entries()) {
    const answer = answers[i];
    if (answer?.kind === 'failed') failed(context, record.path, `Not written: ${answer.reason}`);
    if (answer?.kind !== 'answered') continue;
    record.read = read;
    for (const reason of answer.value.flatMap((theme) => faultIn(plan.folder, theme) ?? []))
      context.failedChecks.push({ note: record.path, reason });
    const existed = plan.folder.get(record.path) !== undefined;
    const rebuild = (now: Folder) =>
      existed === (now.get(record.path) !== undefined) ? hubFinding(now, record, answer.value) : undefined;
    const finding = rebuild(plan.folder);
    if (finding) context.propose(finding, { rebuild });
  }
  return answers.every(({ kind }) => kind === 'answered') ? 'done' : 'unfinished';
}

/** Whether the hub exists or is still to be written. A hub that was pinned, deleted, undone or rejected is closed. */
function isOpen({ plan }: PassContext, { path, joining }: HubRecord): boolean {
  const file = plan.folder.get(path);
  return file ? file.role === 'hub' && !file.pinned : joining.length > 0 && !plan.policy.isRejected(`hub:${path}`);
}

async function groupNewNotes(context: PassContext, wiki: Wiki): Promise<void> {
  const { model, plan, state } = context;
  const { folder } = plan;
  const grouped = new Set(wiki.grouped);
  for (;;) {
    const open = wiki.hubs.filter((record) => isOpen(context, record));
    const loose = looseNotes(folder, wiki.hubs);
    const fresh = loose.filter(({ path }) => !grouped.has(path));
    if (fresh.length < (open.length > 0 ? 1 : MIN_MEMBERS)) return;

    context.progress('Grouping notes');
    const shown = [...fresh, ...loose.filter(({ path }) => grouped.has(path))].slice(0, NOTES_PER_GROUPING);
    const gone = wiki.hubs.filter((record) => !open.includes(record));
    const answer = await group(folder, shown, { open, gone }, model);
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

function failed({ problems }: PassContext, file: string, what: string): void {
  problems.push({ rule: 'hub-failed', file, message: `${what}. Run again.` });
}
