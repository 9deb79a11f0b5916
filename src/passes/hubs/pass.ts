import type { Folder } from '../../memory/folder.ts';
import { count } from '../../text/wording.ts';
import { faultIn } from '../../verify/theme.ts';
import { mergePass } from '../merge/pass.ts';
import type { Pass, PassContext, PassResult } from '../pass.ts';
import { failed, groupPass, isOpen } from './group-pass.ts';
import { askThemes, digestOf, followSources, HUB, hubFinding, membersOf, STALE_HUB } from './hub.ts';

export const hubsPass: Pass = {
  kinds: [HUB, STALE_HUB],
  check: ({ folder }) => followSources(folder),
  needs: [mergePass, groupPass],
  run: writeHubs,
  follow: ({ plan }) => followSources(plan.folder),
};

/** Rewrites each hub whose notes changed. Suspected or held notes are not quoted. */
async function writeHubs(context: PassContext): Promise<PassResult> {
  const { model, plan, state } = context;
  const due = (state.wiki?.hubs ?? [])
    .filter((record) => isOpen(context, record) && !context.isInQuestion(record.path))
    .map((record) => {
      const members = membersOf(plan.folder, record);
      return { record, read: digestOf(members), sources: members.filter(({ path }) => !context.isInQuestion(path)) };
    })
    .filter(({ record, read, sources }) => sources.length > 1 && read !== record.read);
  if (due.length > 0) context.progress(`Writing ${count(due.length, 'hub')}`);
  const answers = await context.round(() =>
    Promise.all(due.map(({ record, sources }) => askThemes(plan.folder, record, sources, model))),
  );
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
