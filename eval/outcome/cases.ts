import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { review } from '../../src/actions/review.ts';
import { OpenNamespace } from '../../src/namespace/open.ts';
import { Store } from '../../src/store/store.ts';
import type { Exchange } from '../exchange.ts';
import { dreamThrough, filesOf, runPipeline, write } from '../pipeline.ts';
import type { RepoCase } from '../repo/case.ts';
import { projects } from '../repo/projects.ts';
import { onlyNotes } from '../repo/subset.ts';
import type { Result } from '../result.ts';
import type { Scenario } from '../scenario.ts';
import type { RepoChoice } from '../suites/all.ts';
import { written } from '../suites/written.ts';
import { type Task, tasksOf } from './tasks.ts';

export interface LabelledTask extends Task {
  /** What the labels say of the task's note. */
  kind: 'true note' | 'outright change' | 'implied change' | 'false note in a project';
}

export interface OutcomeCase {
  name: string;
  tasks: LabelledTask[];
  /** Builds the namespace in `dir`. The scenario holds the memory as it was, and is all that the baseline gets. */
  build(dir: string): {
    scenario: Scenario;
    dream(exchange: Exchange): Promise<Pick<Result, 'after' | 'reviewed'> | undefined>;
  };
}

export interface OutcomeSuite {
  cases: OutcomeCase[];
  /** The number of tasks whose project was not given. */
  leftOut: number;
}

export function outcomeSuite({ split, projects: folder, project: chosen }: RepoChoice): OutcomeSuite {
  const given = tasksOf(split);
  const cases = written(`${split}/own`).flatMap((scenario) => {
    const tasks = given.own[scenario.name];
    return tasks ? ownCase(scenario, tasks) : [];
  });
  let leftOut = 0;
  for (const [name, { tasks, others }] of Object.entries(given.projects)) {
    const [project] = folder && (chosen?.includes(name) ?? true) ? projects(folder, [name]) : [];
    if (project) cases.push(projectCase(project, tasks, others));
    else leftOut += tasks.length;
  }
  return { cases, leftOut };
}

/** The scenario is the one that the suite `own` dreams, so the two suites share their requests. */
export function ownCase(scenario: Scenario, tasks: Task[]): OutcomeCase {
  const kindOf = (note: string): LabelledTask['kind'] => {
    const claim = scenario.stale?.find((each) => each.note === note);
    if (claim) return `${claim.kind} change`;
    if (scenario.sound?.includes(note)) return 'true note';
    throw new Error(`A task rests on ${note}, which has no label in ${scenario.name}.`);
  };
  return {
    name: scenario.name,
    tasks: tasks.map((task) => ({ ...task, kind: kindOf(task.note) })),
    build: (dir) => ({ scenario, dream: (exchange) => runPipeline(scenario, exchange, dir) }),
  };
}

/** memdream gets the repository. The baseline, being one request, cannot read it, and there are no sessions. */
export function projectCase(project: RepoCase, tasks: Task[], others: string[]): OutcomeCase {
  const { name, labels } = project;
  const kindOf = (note: string): LabelledTask['kind'] => {
    if (labels[note]?.label === 'false') return 'false note in a project';
    if (labels[note]?.label === 'true') return 'true note';
    throw new Error(`A task rests on ${note}, which is labelled neither true nor false in ${name}.`);
  };
  const build: OutcomeCase['build'] = (dir) => {
    rmSync(dir, { recursive: true, force: true });
    const base = write(dir, {});
    const root = join(base, name);
    const memory = project.build(root, join(base, 'memory'));
    const files = onlyNotes(filesOf({ memory }), [...tasks.map(({ note }) => note), ...others]);
    rmSync(memory, { recursive: true });
    write(memory, files);
    const store = new Store(memory, join(base, 'state'));
    const opened = new OpenNamespace({ name, memory, transcripts: [], repo: { path: root, isNamed: true } }, store);
    return {
      scenario: { name, files, sessions: [] },
      async dream(exchange) {
        if (!(await dreamThrough(opened, exchange))) return undefined;
        const after = filesOf({ memory });
        await review(opened, { accept: store.state().held.map(({ change }) => change.id) });
        return { after, reviewed: filesOf({ memory }) };
      },
    };
  };
  return { name, tasks: tasks.map((task) => ({ ...task, kind: kindOf(task.note) })), build };
}
