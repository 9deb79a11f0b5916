import { existsSync } from 'node:fs';
import { check } from '../actions/check.ts';
import type { ListedFinding } from '../actions/findings.ts';
import type { Config } from '../config/config.ts';
import { listNamespaces } from '../config/namespaces.ts';
import type { Progress } from '../dream/context.ts';
import { withoutText } from '../errors.ts';
import { estimateAll, type Forecast } from '../fleet/estimate-all.ts';
import { Fleet } from '../namespace/fleet.ts';

export interface Surveyed {
  name: string;
  /** What to type after a command to reach it from the current folder. */
  target: string;
  notes: number;
  findings: ListedFinding[];
  /** Why the memory could not be checked. */
  error?: string;
}

/** What `check` finds in each memory of the config. The memory with the most findings comes first. */
export async function survey(config: Config, onProgress: Progress): Promise<Surveyed[]> {
  const fleet = new Fleet(config);
  const { namespaces, failed } = listNamespaces(config);
  const surveyed: Surveyed[] = failed.map((each) => ({ ...each, target: each.name, notes: 0, findings: [] }));
  for (const namespace of namespaces) {
    const { name, memory } = namespace;
    const target = existsSync(name) ? memory : name;
    onProgress(`Checking ${name}`);
    try {
      const { notes, findings } = await check(fleet.open(namespace));
      surveyed.push({ name, target, notes, findings });
    } catch (error) {
      surveyed.push({ name, target, notes: 0, findings: [], error: withoutText(error) });
    }
  }
  return surveyed.sort((a, b) => b.findings.length - a.findings.length);
}

/** What it would cost to read all that is unread. */
export async function firstCost(config: Config, onProgress: Progress): Promise<Forecast> {
  return (await estimateAll(new Fleet(config), listNamespaces(config), { onProgress })).live;
}
