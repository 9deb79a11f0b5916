import { join, resolve } from 'node:path';
import { dream } from '../actions/dream.ts';
import { addSampleRepo, copySample, SAMPLE_REPLIES } from '../dream/sample.ts';
import { MemdreamError } from '../errors.ts';
import { readResultFiles } from '../model/batch-files.ts';
import { runText } from '../report/run-text.ts';
import { paragraphs, safe } from '../report/terminal.ts';
import { type ExitCode, print } from './output.ts';
import { openTarget, type TargetFlags } from './target.ts';

const INTRODUCTION = [
  'This is a dream over a copy of the sample: the memory of an agent that plays a game.',
  'No model is called. Stored replies are replayed through the real pipeline;',
  'they were written by a model from exported requests, not through the API.',
];

export default async function demoCommand(flags: TargetFlags): Promise<ExitCode> {
  const dir = copySample();
  const state = flags.state === undefined ? join(dir, 'state') : resolve(flags.state);
  const added = await addSampleRepo(dir);
  process.chdir(dir);
  const { opened, view } = openTarget('memory', {
    state: flags.state === undefined ? 'state' : state,
    repo: added?.repo,
  });
  const { replies } = await readResultFiles([added?.replies ?? SAMPLE_REPLIES]);
  const { run } = await dream(opened, { modelAccess: { kind: 'none' }, replies });
  if (!run || run.halt)
    throw new MemdreamError('The stored replies do not match this version of the sample. Install memdream again.');
  const outro = [`The copy is yours to explore, and the commands above work in it: cd ${safe(dir)}`];
  const introduction = [
    ...INTRODUCTION,
    ...(added ? [`The notes are also checked against a small git repository, in ${added.repo}.`] : []),
  ];
  const text = `${paragraphs(introduction)}\n${runText(run, view)}\n${paragraphs(outro)}`;
  print(flags.json, { ...run, memory: opened.namespace.memory, state }, () => text);
  return 0;
}
