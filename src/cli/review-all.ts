import { type Staleness, staleness } from '../actions/staleness.ts';
import { waitingIn } from '../actions/waiting.ts';
import { withoutText } from '../errors.ts';
import { listFleet } from '../fleet/listing.ts';
import { waitingText } from '../report/held-text.ts';
import { safe } from '../report/terminal.ts';
import { type ExitCode, print, progress, warn } from './output.ts';
import { openFleet, type TargetFlags, viewOf } from './target.ts';

/** Goes through all that waits in the fleet, one namespace after another. One that fails does not stop the rest. */
export async function reviewAll(flags: TargetFlags, isInteractive: boolean): Promise<ExitCode> {
  const fleet = openFleet(flags);
  const { namespaces, failed } = listFleet(fleet);
  const found: ({ name: string } & Pick<Staleness, 'held' | 'doubts'>)[] = [];
  const heading = (name: string): string => `${viewOf(name, flags).paint.bold(`== ${safe(name)}`)}\n\n`;
  let hasProblems = false;
  for (const namespace of namespaces) {
    const { name } = namespace;
    progress(`Looking at ${name}`);
    try {
      const opened = fleet.open(namespace);
      if (opened.store.isErased()) continue;
      opened.onSummaryError = (error) => warn(`The summary of ${name} is out of date. ${withoutText(error)}`);
      await opened.store.recover();
      const { held, doubts } = await staleness(opened);
      if (held.length + doubts.length === 0) continue;
      found.push({ name, held, doubts });
      if (!isInteractive) continue;
      print(false, undefined, () => heading(name));
      const { goThrough } = await import('./review-session.ts');
      const outcome = await goThrough({ opened, view: viewOf(name, flags) }, waitingIn({ held, doubts }));
      hasProblems ||= outcome.hasProblems;
      if (outcome.isStopped) break;
    } catch (error) {
      failed.push({ name, error: withoutText(error) });
    }
  }
  const nothing = failed.length > 0 ? 'Nothing waits in the namespaces that could be read.\n' : 'Nothing waits.\n';
  const listed = (): string =>
    found.map((each) => heading(each.name) + waitingText(each, viewOf(each.name, flags))).join('\n');
  if (found.length === 0 || !isInteractive) print(flags.json, { namespaces: found, failed }, () => listed() || nothing);
  for (const { name, error } of failed) warn(`${name}: ${error}`);
  return failed.length > 0 || hasProblems ? 1 : 0;
}
