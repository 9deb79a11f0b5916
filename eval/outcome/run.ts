import { join } from 'node:path';
import type { Reply } from '../../src/model/reply.ts';
import type { Request } from '../../src/model/request.ts';
import { runBaseline } from '../baseline.ts';
import { type SuiteResult, SYSTEMS } from '../evaluate.ts';
import { type Answerer, Exchange } from '../exchange.ts';
import type { Files } from '../scenario.ts';
import { Sheet } from '../score/sheet.ts';
import { type Answers, askAgent } from './agent.ts';
import type { OutcomeCase, OutcomeSuite } from './cases.ts';
import { scoreAnswers } from './score.ts';

type System = (typeof SYSTEMS)[number];
type Variants = Record<'before' | 'dreamed' | 'accepted' | 'rewritten', Answers>;

/**
 * Scores an agent's answers before and after each system. Every variant goes as far as its replies allow, so that a
 * round holds all the requests that can be made. The agent's requests wait with memdream's, whichever memory they are
 * for, so that the baseline still needs only one round.
 */
export async function evaluateOutcome(suite: OutcomeSuite, answer: Answerer, dir: string): Promise<SuiteResult[]> {
  const agent = new Exchange(answer);
  const askOnce = withoutRepeats((request) => agent.ask(request));
  const waiting: Record<System, Request[]> = { memdream: [], baseline: [] };
  const scored: { each: OutcomeCase; variants: Variants }[] = [];
  for (const each of suite.cases) {
    const exchanges = { memdream: new Exchange(answer), baseline: new Exchange(answer) };
    const variants = await runCase(each, exchanges, askOnce, join(dir, 'outcome', each.name));
    for (const system of SYSTEMS) waiting[system].push(...exchanges[system].waiting);
    if (variants) scored.push({ each, variants });
  }
  waiting.memdream.push(...agent.waiting);
  if (scored.length < suite.cases.length)
    return SYSTEMS.filter((system) => waiting[system].length > 0).map((system) => ({
      suite: 'outcome',
      system,
      waiting: waiting[system],
      faults: [],
    }));

  return SYSTEMS.map((system) => {
    const total = new Sheet();
    const faults = scored.flatMap(({ each, variants }) => {
      const sheet = scoreCase(each, variants, system);
      total.addAll(sheet.counts);
      return sheet.faults.map((fault) => ({ namespace: each.name, ...fault }));
    });
    total.add('tasks: left out, as their project was not given', suite.leftOut);
    if (system === 'memdream') total.add("the agent's requests, in all four variants", agent.answered.length);
    return { suite: 'outcome', system, waiting: [], counts: total.counts, faults };
  });
}

async function runCase(
  { tasks, build }: OutcomeCase,
  exchanges: Record<System, Exchange>,
  ask: Answerer,
  dir: string,
): Promise<Variants | undefined> {
  const { scenario, dream } = build(dir);
  const ours = await dream(exchanges.memdream);
  const theirs = await runBaseline(scenario, exchanges.baseline);
  const questions = tasks.map((task) => task.ask);
  const answersWith = async (files?: Files): Promise<Answers | undefined> => files && askAgent(files, questions, ask);
  const [before, dreamed, accepted, rewritten] = await Promise.all(
    [scenario.files, ours?.after, ours?.reviewed, theirs?.after].map(answersWith),
  );
  return before && dreamed && accepted && rewritten && { before, dreamed, accepted, rewritten };
}

function scoreCase({ tasks }: OutcomeCase, variants: Variants, system: System): Sheet {
  const { before, dreamed, accepted, rewritten } = variants;
  const sheet = new Sheet();
  sheet.add('tasks', tasks.length);
  for (const { kind } of tasks) sheet.add(`tasks: ${kind}`);
  scoreAnswers('before', tasks, { answers: before }, sheet);
  // Both systems start from the same answers, so their faults are listed once.
  if (system === 'baseline') sheet.faults.length = 0;
  scoreAnswers('after', tasks, { answers: system === 'memdream' ? dreamed : rewritten, before }, sheet);
  if (system === 'memdream') scoreAnswers('accepted', tasks, { answers: accepted, before }, sheet);
  return sheet;
}

function withoutRepeats(ask: Answerer): Answerer {
  const asked = new Map<string, Promise<Reply | undefined>>();
  return (request) => {
    const reply = asked.get(request.id) ?? ask(request);
    asked.set(request.id, reply);
    return reply;
  };
}
