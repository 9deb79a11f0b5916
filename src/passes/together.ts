import type { Evidence } from '../evidence/evidence.ts';
import { findAll } from '../evidence/quotes.ts';
import type { Subject } from '../memory/subjects.ts';
import type { Answer } from '../model/model.ts';
import { inOrder, type Lead } from '../state/leads.ts';
import type { ProposedEvidence } from '../verify/citations.ts';
import { factsIn, knownFrom } from '../verify/facts.ts';

/** A subject with all that is to be decided about it, so that it has one writer. */
export interface Task {
  subject: Subject;
  leads: Lead[];
  /** What a search found besides the turns of the leads. */
  passages: Evidence[];
}

const REQUEST = { tasks: 30, chars: 60_000 };
/** How many turns a retry shows for each quote or fact that the model may have cited from the wrong turn. */
const TURNS_PER_FACT = 2;

export function turnsOf(tasks: Task[]): Evidence[] {
  return inOrder(tasks.flatMap(({ leads, passages }) => [...leads.flatMap(({ turns }) => turns), ...passages]));
}

/**
 * Asks about neighbouring tasks in one request, which shows their common turns once. If that request fails, or its reply
 * leaves a task out, the task is asked about alone: one note that draws a refusal must not block the others.
 */
export async function askTogether<T extends Task, Result>(
  tasks: T[],
  ask: (group: T[]) => Promise<Answer<Map<T, Result>>>,
): Promise<Answer<Result>[]> {
  const answersTo = async (group: T[]): Promise<Answer<Result>[]> => {
    const answer = await ask(group);
    const answerTo = async (task: T): Promise<Answer<Result>[]> => {
      if (answer.kind === 'waiting') return [answer];
      const value = answer.kind === 'answered' ? answer.value.get(task) : undefined;
      if (value) return [{ kind: 'answered', value }];
      if (group.length > 1) return answersTo([task]);
      return [answer.kind === 'failed' ? answer : { kind: 'failed', reason: 'the reply did not name the note' }];
    };
    return (await Promise.all(group.map(answerTo))).flat();
  };
  return (await Promise.all(inRequests(tasks).map(answersTo))).flat();
}

function inRequests<T extends Task>(tasks: T[]): T[][] {
  const groups: T[][] = [];
  for (const task of tasks) {
    const last = groups.at(-1);
    if (last && last.length < REQUEST.tasks && sizeOf([...last, task]) <= REQUEST.chars) last.push(task);
    else groups.push([task]);
  }
  return groups;
}

function sizeOf(tasks: Task[]): number {
  return [...tasks.map(({ subject }) => subject), ...turnsOf(tasks)].reduce((sum, { text }) => sum + text.length, 0);
}

/** What a retry shows: the turns that the proposals or their leads cite, and others that hold their quotes or facts. */
export function turnsToMend(
  turns: Evidence[],
  tasks: Task[],
  proposals: { evidence: ProposedEvidence; text: string }[],
): Evidence[] {
  const cited = new Set(tasks.flatMap(({ leads }) => leads.flatMap((lead) => lead.cited)));
  const firstWith = (has: (turn: Evidence) => boolean): Evidence[] => turns.filter(has).slice(0, TURNS_PER_FACT);
  const knows = new Map(turns.map((turn) => [turn, knownFrom([turn.text, turn.call ?? ''])]));
  return [
    ...turns.filter(({ id }) => cited.has(id)),
    ...proposals.flatMap(({ evidence, text }) => [
      ...evidence.flatMap(({ turn }) => turns[turn - 1] ?? []),
      ...evidence.flatMap(({ quote }) => firstWith((turn) => findAll(turn.text, quote).length > 0)),
      ...factsIn(text).flatMap((fact) => firstWith((turn) => knows.get(turn)?.(fact) ?? false)),
    ]),
  ];
}
