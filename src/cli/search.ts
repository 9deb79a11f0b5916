import { search } from '../agent/search.ts';
import { searchText } from '../report/search-text.ts';
import { type ExitCode, print, progress, warnOf } from './output.ts';
import { openTarget, type TargetFlags } from './target.ts';

type SearchFlags = TargetFlags & { limit: number };

export default async function searchCommand(first: string, rest: string[], flags: SearchFlags): Promise<ExitCode> {
  const [target, query] = rest.length === 0 ? [undefined, first] : [first, rest.join(' ')];
  const { opened, view } = openTarget(target, flags);
  progress('Searching');
  const result = await search(opened, 'person', query, flags.limit);
  print(flags.json, result, () => searchText(result, view.paint));
  warnOf([...result.problems, ...(opened.lastReading?.warnings ?? [])]);
  return 0;
}
