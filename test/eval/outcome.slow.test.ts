import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runEvaluation } from '../../eval/command.ts';
import { Exchange } from '../../eval/exchange.ts';
import { projectCase } from '../../eval/outcome/cases.ts';
import { generated } from '../../eval/repo/generated.ts';
import { messageSchema, toReply } from '../../src/model/reply.ts';
import { tempDir } from '../support/files.ts';
import { describeRequest, toMessage } from '../support/model-server.ts';
import { scripted } from '../support/scripted-model.ts';

const TIMEOUT = 180_000;
const edits = ['body', 'description', 'index'].map((part) => ({ part, old: '50', new: '59' }));
const dreaming = scripted({
  corrections: [{ note: 'project_free-shipping.md', quote: "so it's 59 as of today", edits }],
});

/** The agent answers one task, from its index line, and knows nothing else. The baseline changes nothing. */
function answer(request) {
  if (request.prompt) return dreaming(request);
  const tasks = [...request.text.matchAll(/<task number="(\d+)">(.*)</g)];
  if (tasks.length === 0) return { files: [], deleted: [] };
  const threshold = /Free shipping from (\d+)/.exec(request.text)?.[1];
  const answers = tasks.map(([, task, ask]) => ({
    task: Number(task),
    answer: /free shipping/.test(ask) ? threshold : null,
  }));
  return { read: [], answers };
}

const linesOf = (path) => readFileSync(path, 'utf8').split('\n').filter(Boolean).map(JSON.parse);

test(
  'rounds of files end in a score, and the dreams of the suite own are not asked again',
  async () => {
    const dir = tempDir();
    const files = { saveRequests: join(dir, 'a.jsonl'), saveBaseline: join(dir, 'b.jsonl') };
    const flags = { split: 'dev', only: ['own', 'outcome'], maxCost: 10, replies: [], ...files };
    const told = [];
    const round = () => runEvaluation(flags, {}, (line) => told.push(line));
    let report = await round();
    const forAgent = linesOf(files.saveRequests).filter(({ params }) => !describeRequest(params).prompt);
    expect(forAgent).toHaveLength(2);
    expect(linesOf(files.saveRequests)).toHaveLength(report.suites.own[0].waiting.requests + forAgent.length);
    expect(linesOf(files.saveBaseline)).toHaveLength(report.suites.own[1].waiting.requests);
    expect(told[0]).toMatch(/leaves out 3 tasks .* --projects/);

    while (!report.suites.outcome[0].counts && flags.replies.length < 12) {
      const results = Object.values(files)
        .flatMap(linesOf)
        .map(({ custom_id, params }) => {
          const message = toMessage(params, answer(describeRequest(params)));
          return JSON.stringify({ custom_id, result: { type: 'succeeded', message } });
        });
      flags.replies.push(join(dir, `results-${flags.replies.length}.jsonl`));
      writeFileSync(flags.replies.at(-1), results.join('\n'));
      report = await round();
    }

    const [ours, baseline] = report.suites.outcome;
    expect(ours.counts).toMatchObject({ tasks: 12, 'before: wrong': 1, 'after: wrong': 0, 'after: right': 1 });
    expect(baseline.counts).toMatchObject({ 'after: wrong': 1, 'after: does not know': 11 });
    expect(Object.keys(report.suites)).toEqual(['own', 'outcome']);
  },
  TIMEOUT,
);

test(
  'a project is dreamed with its repository, and with only the notes that its tasks name',
  async () => {
    const [project] = generated('dev');
    const [note, { faults }] = Object.entries(project.labels).find(([, label]) => label.faults[0]?.kind === 'moved');
    const { scenario, dream } = projectCase(project, [{ note }], []).build(tempDir());
    const model = scripted();
    const ask = async ({ params }) => toReply(messageSchema.parse(toMessage(params, model(describeRequest(params)))));
    const { after } = await dream(new Exchange(ask));
    expect(Object.keys(scenario.files).sort()).toEqual(['MEMORY.md', note]);
    expect(scenario.sessions).toEqual([]);
    expect(scenario.files[note]).not.toContain(faults[0].now);
    expect(after[note]).toContain(faults[0].now);
  },
  TIMEOUT,
);
