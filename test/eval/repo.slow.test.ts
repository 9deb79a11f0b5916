import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { generated } from '../../eval/repo/generated.ts';
import { evaluateRepos } from '../../eval/repo/run.ts';
import { loadRepoSuites } from '../../eval/suites/all.ts';
import { messageSchema, toReply } from '../../src/model/reply.ts';
import { tempDir } from '../support/files.ts';
import { describeRequest, toMessage } from '../support/model-server.ts';
import { scripted } from '../support/scripted-model.ts';

const TIMEOUT = 180_000;

test.each([...generated('dev'), ...generated('held-out')])(
  'the labels of $name fit its notes',
  ({ labels, build }) => {
    const root = tempDir();
    const memory = build(root, tempDir());
    for (const [note, { faults }] of Object.entries(labels)) {
      const text = readFileSync(join(memory, note), 'utf8');
      for (const flaw of faults) {
        expect(text).toContain(flaw.cites);
        if (flaw.old) expect(text).toMatch(flaw.old);
        if (flaw.new) expect(text).not.toMatch(flaw.new);
      }
    }
  },
  TIMEOUT,
);

test(
  'the dev split is scored without a model, and asks the same wherever it is built',
  async () => {
    const run = () => evaluateRepos(['repo', generated('dev')], async () => undefined, tempDir());
    const [offline, withModel] = await run();
    expect(offline.counts).toMatchObject({
      'wrong reference: notes': 17,
      'true notes: notes': 19,
      'changed folder: paths': 5,
      'changed folder: repaired': 5,
      'wrong reference: with a finding that names it': 17,
      'true notes: with a finding': 0,
      'notes with a repair that no label confirms': 0,
      'second dream: files changed': 0,
      'files that differ after undo': 0,
    });
    expect(withModel.counts).toBeUndefined();
    expect(withModel.waiting.length).toBeGreaterThan(20);
    expect((await run())[1].waiting).toEqual(withModel.waiting);
  },
  TIMEOUT,
);

test(
  'a model that proposes nothing is credited only with the repairs',
  async () => {
    const model = scripted();
    const ask = async ({ params }) => toReply(messageSchema.parse(toMessage(params, model(describeRequest(params)))));
    const [, { counts }] = await evaluateRepos(['repo', generated('dev')], ask, tempDir());
    expect(counts).toMatchObject({
      'false notes: notes': 20,
      'false notes: corrected': 5,
      'false notes: held': 0,
      'true notes: changed': 0,
      'second dream: requests': 0,
      'second dream: files changed': 0,
    });
  },
  TIMEOUT,
);

test('a project that cannot be loaded is named, with the next step', () => {
  const load = (choice) => () => loadRepoSuites({ split: 'dev', only: ['projects'], ...choice });
  expect(load({})).toThrow(/--projects/);
  expect(load({ projects: tempDir(), project: ['acme'] })).toThrow(/no project "acme". Choose from acmp/);
  expect(load({ projects: tempDir() })).toThrow(/Clone A-H-911\/acmp into .* 111a0a9c2a49/);
});
