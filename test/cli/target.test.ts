import { dirname } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openFleet, openTarget } from '../../src/cli/target.ts';
import { configured, memories } from '../config/configured.ts';
import { project } from './project.ts';

const YAML = `state: ./state
via: ./ask.sh
namespaces:
  shop: { memory: ./data/notes, transcripts: ./logs, apply: none }
  memory: { memory: ./memory }
`;

function inFolder() {
  const folder = configured(YAML, { ...memories('data/notes', 'shop', 'memory'), 'other/a.jsonl': '' });
  const before = process.cwd();
  process.chdir(folder.dir);
  onTestFinished(() => process.chdir(before));
  return folder;
}

test.each(['shop', './data/notes'])('%s opens the configured namespace', (target) => {
  const { at } = inFolder();
  const { namespace, store, settings } = openTarget(target, {}).opened;
  expect(namespace).toMatchObject({ name: 'shop', memory: at('data/notes'), transcripts: [at('logs')] });
  expect(settings.apply).toBe('none');
  expect(dirname(store.dir)).toBe(at('state'));
});

test('any other folder is untouched by the config', () => {
  const { at } = inFolder();
  const { namespace, store, fleet } = openTarget('./shop', {}).opened;
  expect([namespace.memory, fleet]).toEqual([at('shop'), undefined]);
  expect(dirname(store.dir)).not.toBe(at('state'));
});

test('a config that was merely found runs its command only for a name', () => {
  inFolder();
  const via = (target, flags = {}) => openTarget(target, flags).opened.settings.via;
  expect([via('./data/notes'), via('memory')]).toEqual([undefined, undefined]);
  expect([via('shop'), via('./data/notes', { config: 'memdream.yaml' })]).toEqual(['./ask.sh', './ask.sh']);
});

test('flags beat the config, and hints repeat them', () => {
  const { at } = inFolder();
  const flags = { config: 'memdream.yaml', state: 'my state', transcripts: ['other'] };
  const { opened, view } = openTarget('shop', flags);
  expect(opened.namespace.transcripts).toEqual([at('other')]);
  expect(openFleet(flags).stateRoot).toBe(at('my state'));
  expect(view.target).toBe("shop --config memdream.yaml --state 'my state'");
});

test('an unknown name or an invalid config exits 2 with the cause', async () => {
  const { run } = project({ 'memdream.yaml': YAML, 'bad.yaml': 'aply: none', ...memories('data/notes') });
  expect(await run('check shpo')).toMatchObject({ code: 2, stderr: expect.stringContaining('Did you mean shop?') });
  expect(await run('check shop --config bad.yaml')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('bad.yaml:1: aply'),
  });
});
