import type { Problem } from '../../problem.ts';
import type { Run } from '../../state/runs.ts';
import type { Commit } from '../commit.ts';

/** A dream's problems, with the store's in place of what was said of its placeholders. Anything else stays as it is. */
export function tell<T>(result: T, problems: Problem[]): T {
  const run = result as Run | undefined;
  if (run?.kind !== 'dream' || problems.length === 0) return result;
  const others = run.problems.filter(
    ({ rule, file }) => rule !== 'unreadable-note' || !problems.some((own) => own.file === file),
  );
  return { ...result, problems: [...others, ...problems] };
}

/** The same for the run that a commit stores. `isNew` tells it from the older runs that the commit amends. */
export function tellIn(plan: Commit, problems: Problem[], isNew: (id: number) => boolean): Commit {
  const records = Object.entries(plan.records).map(([path, text]) => {
    const id = /^runs\/(\d+)\.json$/.exec(path)?.[1];
    return [path, text && id && isNew(Number(id)) ? `${JSON.stringify(tell(JSON.parse(text), problems))}\n` : text];
  });
  return { ...plan, records: Object.fromEntries(records) };
}
