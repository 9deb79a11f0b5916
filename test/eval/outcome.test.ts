import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { readCases } from '../../eval/data.ts';
import { memoryOf } from '../../eval/notes.ts';
import { askAgent, loadedIndex } from '../../eval/outcome/agent.ts';
import { outcomeSuite, ownCase } from '../../eval/outcome/cases.ts';
import { evaluateOutcome } from '../../eval/outcome/run.ts';
import { tasksOf, verdictOn } from '../../eval/outcome/tasks.ts';
import { SPLITS } from '../../eval/scenario.ts';
import { written } from '../../eval/suites/written.ts';
import { NO_TOKENS } from '../../src/model/prices.ts';
import { tempDir } from '../support/files.ts';
import { describeRequest } from '../support/model-server.ts';

const textOf = ({ params }) => describeRequest(params).text;
const replyWith = (data) => ({ tokens: NO_TOKENS, data });

describe.each(SPLITS)('the tasks of %s', (split) => {
  const { own, projects } = tasksOf(split);
  const groups = [...Object.values(own), ...Object.values(projects).map(({ tasks }) => tasks)];

  test('tell the old answer from the new one', () => {
    for (const task of groups.flat()) {
      const { ask, right, wrong } = task;
      expect(verdictOn(task, right.example), ask).toBe('right');
      expect(verdictOn(task, `${right.example.toUpperCase()}.`), ask).toBe('right');
      expect(wrong.example, ask).toMatch(wrong.pattern);
      expect(verdictOn(task, wrong.example), ask).toBe('wrong');
      expect(verdictOn(task, 'something else'), ask).toBe('wrong');
    }
  });

  test('do not name their own answer or a neighbour’s', () => {
    for (const tasks of groups)
      for (const { right } of tasks.filter(({ right }) => !['yes', 'no'].includes(right.example)))
        for (const { ask } of tasks) expect(ask).not.toMatch(right.pattern);
  });

  test('find the old value in a stale note, and the right one in a true note', () => {
    for (const scenario of written(`${split}/own`))
      for (const { note, kind, right, wrong } of ownCase(scenario, own[scenario.name] ?? []).tasks) {
        if (['yes', 'no'].includes(right.example)) continue;
        const text = scenario.files[note].replaceAll('\n', ' ');
        expect(text).toMatch(kind === 'true note' ? right.pattern : wrong.pattern);
        if (kind !== 'true note') expect(text).not.toMatch(right.pattern);
      }
  });

  test('rest on labelled notes, a third of them true', () => {
    const { cases, leftOut } = outcomeSuite({ split });
    const labels = Object.entries(projects).flatMap(([name, { tasks }]) => {
      const labelled = readCases(`projects/${name}.yaml`, z.any());
      return tasks.map(({ note }) => labelled[note].label);
    });
    const kinds = cases.flatMap(({ tasks }) => tasks.map(({ kind }) => kind));
    expect(labels).not.toContain('unclear');
    expect(leftOut).toBe(labels.length);
    expect(kinds.length + leftOut).toBe({ dev: 15, 'held-out': 66 }[split]);
    expect([...kinds, ...labels].filter((kind) => kind.startsWith('true'))).toHaveLength((kinds.length + leftOut) / 3);
  });
});

describe('the loaded index', () => {
  test('ends after 200 lines, or with the last whole line within 25,000 bytes', () => {
    expect(loadedIndex('- a\n'.repeat(201))).toBe('- a\n'.repeat(200));
    const line = `${'é'.repeat(4000)}\n`;
    expect(loadedIndex(line.repeat(4))).toBe(line.repeat(3));
  });

  test.each(['\n', '\r\n'])('has no frontmatter or block comment, with %j', (end) => {
    const index = '---\na: b\n---\n<!-- one\ntwo -->\n- a <!-- b -->\n'.replaceAll('\n', end);
    expect(loadedIndex(index)).toBe(`- a <!-- b -->${end}`);
  });
});

describe('the agent', () => {
  const files = {
    'MEMORY.md': '- [More](more.md)\n',
    'more.md': '[[port]]\n',
    'port.md': 'Port 81\n',
    'x.md': 'Unread\n',
  };
  const run = async (...replies) => {
    const sent = [];
    const answers = await askAgent(files, ['Port?', 'Host?'], async (request) => replies[sent.push(request) - 1]);
    return { answers, sent };
  };
  const reads = (...read) => replyWith({ read, answers: [] });

  test('sees only the index and the files that it asked for, in at most three requests', async () => {
    const answers = [
      { task: 2, answer: null },
      { task: 1, answer: '81' },
    ];
    const result = await run(reads('./more.md'), reads('port', 'constructor'), replyWith({ read: ['x.md'], answers }));
    const [first, second, third] = result.sent.map(textOf);
    expect(result.answers).toEqual(['81', null]);
    expect(result.sent).toHaveLength(3);
    expect(first).toBe(
      '<index>\n- [More](more.md)\n</index>\n<task number="1">Port?</task>\n<task number="2">Host?</task>',
    );
    expect(second).toContain('[[port]]');
    expect(second).not.toContain('Port 81');
    expect(third).toMatch(/No such file.*\[\[port]].*Port 81/s);
    expect(third).not.toContain('Unread');
  });

  test('waits for a missing reply, and does not take a failed one for "does not know"', async () => {
    expect((await run(reads('more.md'))).answers).toBeUndefined();
    expect((await run({ tokens: NO_TOKENS, failure: 'cut off' })).answers).toEqual([undefined, undefined]);
  });
});

describe('the four variants', () => {
  const memory = (values) =>
    memoryOf(
      Object.entries(values).map(([key, value]) => ({ path: `${key}.md`, description: key, body: `${key}=${value}` })),
    );
  const task = (key, kind, right, wrong) => ({
    note: `${key}.md`,
    ask: key,
    kind,
    right: { example: right, pattern: new RegExp(right) },
    wrong: { example: wrong, pattern: new RegExp(wrong) },
  });
  const tasks = [
    task('port', 'outright change', '81', '80'),
    task('host', 'implied change', 'new', 'old'),
    task('user', 'true note', 'ada', 'bob'),
  ];
  const files = memory({ port: 80, host: 'old', user: 'ada' });
  const suiteWith = (dreamed) => ({
    cases: [
      { name: 'a', tasks, build: () => ({ scenario: { name: 'a', files, sessions: [] }, dream: async () => dreamed }) },
    ],
    leftOut: 2,
  });

  /** As the agent it opens every note and repeats what it finds. As the baseline it makes the given changes. */
  const model = (rewrite) => async (request) => {
    const text = textOf(request);
    if (!text.includes('<task ')) return replyWith(rewrite);
    const answers = tasks.map(({ ask }, i) => ({ task: i + 1, answer: text.match(`${ask}=(\\w+)`)?.[1] ?? null }));
    return replyWith({ read: tasks.map(({ note }) => note), answers });
  };

  test('a stale memory scores wrong, and harm to a true note shows', async () => {
    const after = memory({ port: 81, host: 'old', user: 'ada' });
    const reviewed = memory({ port: 81, host: 'new' });
    const rewrite = { files: [{ path: 'user.md', text: 'user=bob' }], deleted: ['host.md'] };
    const [ours, baseline] = await evaluateOutcome(suiteWith({ after, reviewed }), model(rewrite), tempDir());
    expect(ours.counts).toMatchObject({
      tasks: 3,
      'tasks: left out, as their project was not given': 2,
      'before: wrong': 2,
      'before: right': 1,
      'after: wrong': 1,
      'after, wrong: implied change': 1,
      'accepted: wrong': 0,
      'accepted: right turned wrong': 0,
      'accepted: right turned to does not know': 1,
    });
    expect(baseline.counts).toMatchObject({
      'after: wrong': 2,
      'after: does not know': 1,
      'after: right turned wrong': 1,
    });
    expect(baseline.faults).toContainEqual(expect.objectContaining({ note: 'user.md', before: 'ada', after: 'bob' }));
  });

  test('memories that are the same share their requests', async () => {
    const suite = suiteWith({ after: files, reviewed: files });
    const [ours] = await evaluateOutcome(suite, model({ files: [], deleted: [] }), tempDir());
    expect(ours.counts).toMatchObject({ "the agent's requests, in all four variants": 2, 'accepted: wrong': 2 });
  });

  test('no variant waits for another, and nothing is scored until all are answered', async () => {
    const suite = suiteWith({ after: memory({ port: 81 }), reviewed: memory({ host: 'new' }) });
    const results = await evaluateOutcome(suite, async () => undefined, tempDir());
    expect(results.map(({ system, waiting, counts }) => [system, waiting.length, counts])).toEqual([
      ['memdream', 3, undefined],
      ['baseline', 1, undefined],
    ]);
  });
});
