import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { check } from '../../../src/actions/check.ts';
import { review } from '../../../src/actions/review.ts';
import { undo } from '../../../src/actions/undo.ts';
import { loadConfig } from '../../../src/config/config.ts';
import { namespaceNamed } from '../../../src/config/namespaces.ts';
import { doctor } from '../../../src/doctor/doctor.ts';
import { dueNamespaces } from '../../../src/fleet/due.ts';
import { undoNight } from '../../../src/fleet/undo-night.ts';
import { Fleet } from '../../../src/namespace/fleet.ts';
import { eraseHosted, forgetHosted } from '../../../src/store/hosted/erase.ts';
import { Store } from '../../../src/store/store.ts';
import { readFiles, tempDir } from '../../support/files.ts';
import { indexed, opened } from '../../support/namespace.ts';
import { MOUNT, STORE } from '../../support/store-server.ts';
import { said, tempHosted } from './hosted.ts';

const QUOTE = 'We upgraded staging to Postgres 17';
const STALE = 'Staging runs Postgres 15.\n';
const FRESH = 'Staging runs Postgres 17.\n';
const upgrade = (to = 'Postgres 17') => ({
  corrections: [{ note: 'staging.md', quote: QUOTE, edits: [{ old: 'Postgres 15', new: to }] }],
});
const TWIN = 'Deploys go out on Tuesdays, after the smoke tests have passed.\n';
const TWINS = indexed({
  'deploy.md': TWIN,
  'deploy-copy.md': TWIN,
  'ops.md': 'See [a](deploy.md) and [b](deploy-copy.md).\n',
});
const isDeletion = ({ route }) => route.startsWith('DELETE');

async function staging(notes = {}, script = upgrade()) {
  const hosted = await tempHosted(indexed({ 'staging.md': STALE, ...notes }), script);
  hosted.server.say('sesn_1', [said(`${QUOTE} yesterday.`)]);
  return hosted;
}

describe('pushing', () => {
  it('pushes nothing in a dry run, not even what an earlier run left', async () => {
    const { server, dream, onWrite } = await staging();
    expect((await dream({ dryRun: true })).changes).toHaveLength(1);
    expect(server.writes()).toEqual([]);

    onWrite(Boolean, () => 403);
    await expect(dream()).rejects.toThrow(/refused the key.*next one finishes it/);
    await dream({ dryRun: true });
    expect(server.notes()['staging.md']).toBe(STALE);
  });

  it('pushes a review, and the undo of a night', async () => {
    const { server, fleet, namespace, dream, open } = await staging();
    const { held } = await dream({ settings: { apply: 'structure' } });
    expect(server.writes()).toEqual([]);
    await review(open(), { accept: [held[0].id] });
    expect(server.notes()['staging.md']).toBe(FRESH);

    server.write('new.md', 'A note that no index lists.\n');
    const before = server.notes();
    await dream({ night: '2026-11-20' });
    expect(server.notes()['MEMORY.md']).toContain('new.md');
    await undoNight(fleet, { namespaces: [namespace], failed: [] }, 'last');
    expect(server.notes()).toEqual(before);
  });

  it('lets the agent win a conflict, says so, and lands the correction on the next run', async () => {
    const { server, dream, onWrite } = await staging();
    const added = 'It is backed up at night.\n';
    onWrite(Boolean, () => server.write('staging.md', STALE + added));

    expect(await dream()).toMatchObject({ complete: false, changes: [], problems: [{ rule: 'store-conflict' }] });
    expect(server.notes()['staging.md']).toBe(STALE + added);
    expect(await dream()).toMatchObject({ complete: true, problems: [] });
    expect(server.notes()['staging.md']).toBe(FRESH + added);
  });

  it.each(['deploy.md', 'deploy-copy.md'])('keeps both notes of a merge if the agent rewrites %s', async (path) => {
    const { server, dream, onWrite, open } = await tempHosted(TWINS);
    onWrite(Boolean, () => server.write(path, 'Something else altogether.\n'));
    await dream();
    expect(server.notes()).toEqual({ ...TWINS, [path]: 'Something else altogether.\n' });
    expect((await check(open())).findings).toEqual([]);
  });

  it('keeps a note that the agent edits just before its deletion, and the links to it', async () => {
    const { server, dream, onWrite } = await tempHosted(TWINS);
    let edited = '';
    onWrite(isDeletion, () => {
      edited = server.writes().at(-1).note;
      server.write(edited, 'Rollbacks need two people.\n');
    });
    await dream();
    expect(server.notes()).toEqual({ ...TWINS, [edited]: 'Rollbacks need two people.\n' });
  });

  it('loses nothing when the agent writes between a crash and the next run', async () => {
    const { server, store, dream, onWrite, open } = await tempHosted(TWINS);
    onWrite(isDeletion, () => 403);
    await expect(dream()).rejects.toThrow('next one finishes it');
    const doomed = server.writes().at(-1).note;
    server.write(doomed === 'deploy.md' ? 'deploy-copy.md' : 'deploy.md', 'Something else altogether.\n');

    const { problems } = await dream();
    expect(problems).toMatchObject([{ rule: 'store-conflict', message: expect.stringContaining('Only a part') }]);
    expect(server.notes()[doomed]).toBe(TWIN);
    expect(store().runIds()).toEqual([2, 1]);
    expect((await check(open())).findings).toEqual([]);
  });

  it('takes a write whose answer was lost as done', async () => {
    const { server, dream } = await tempHosted(TWINS);
    server.hooks.after = (request) =>
      isDeletion(request) && server.writes().filter(isDeletion).length === 1 ? 500 : undefined;
    expect(await dream()).toMatchObject({ problems: [] });
    expect(Object.keys(server.notes())).toHaveLength(3);
  });

  it('reports a note that would pass the size limit, and pushes the rest', async () => {
    const filler = Array.from({ length: 4000 }, (_, i) => `Host ${i} is in rack ${i % 9}.\n`).join('\n');
    const full = `${STALE}\n${filler}`.padEnd(102_400, '\n').slice(0, 102_400);
    const { server, namespace, dream } = await staging({ 'staging.md': full }, upgrade('the upgraded Postgres 17'));
    server.write('new.md', 'A note that no index lists.\n');

    const run = await dream();
    expect(run).toMatchObject({ complete: false, rejected: [] });
    expect(run.problems).toMatchObject([{ file: 'staging.md', message: expect.stringContaining('100 kB') }]);
    expect(server.writes().map(({ note }) => note)).toEqual(['MEMORY.md']);
    expect(server.notes()['MEMORY.md']).toMatch(/staging\.md.*new\.md|new\.md.*staging\.md/s);
    expect(readFiles(namespace.memory)).toEqual(server.notes());
  });

  it('reports what an archived store refuses', async () => {
    const { server, dream } = await staging();
    server.store.archived_at = '2026-11-01T00:00:00Z';
    expect(await dream()).toMatchObject({
      complete: false,
      changes: [],
      problems: [{ message: expect.stringContaining('archived') }],
    });
  });
});

describe('pulling', () => {
  it('shows check the present store, and the last copy without a key', async () => {
    const { server, dream, open } = await staging();
    vi.stubEnv('ANTHROPIC_API_KEY', '');
    await expect(check(open())).rejects.toThrow('Set ANTHROPIC_API_KEY');
    vi.stubEnv('ANTHROPIC_API_KEY', server.env.ANTHROPIC_API_KEY);
    expect(await check(open())).toMatchObject({ notes: 1, findings: [] });
    server.write('staging.md', undefined);
    server.write('staging.md/db.md', STALE);
    const { findings } = await check(open());
    expect(findings.map(({ note }) => note)).toContain('staging.md/db.md');

    vi.stubEnv('ANTHROPIC_API_KEY', '');
    expect((await check(open())).findings).toEqual(findings);
    await expect(dream()).rejects.toThrow('Set ANTHROPIC_API_KEY');
  });

  it('copies text byte for byte', async () => {
    const notes = { 'a.md': '\ufeffCafé\r\n\r\n', 'empty.md': '', 'sub dir/B.MD': 'x', 'data.json': '{}' };
    const { namespace, store } = await tempHosted(notes);
    await store().refresh();
    expect(readFiles(namespace.memory)).toEqual(notes);
  });

  it('leaves alone paths that would escape, or differ only in case', async () => {
    const notes = indexed({ 'Plan.md': 'One.\n', 'plan.md': 'Two.\n', 'A/x.md': 'Three.\n', 'a/y.md': 'Four.\n' });
    const { server, namespace, dream } = await tempHosted({ ...notes, '../out.md': 'x', 'a\\..\\b.md': 'x' });
    const { problems } = await dream();
    expect(problems.map(({ rule, file }) => `${rule} ${file}`).sort()).toEqual(
      ['../out.md', 'A/x.md', 'Plan.md', 'a/y.md', 'a\\..\\b.md', 'plan.md'].map((path) => `left-alone ${path}`),
    );
    expect(existsSync(join(namespace.memory, '../out.md'))).toBe(false);
    expect(server.writes()).toEqual([]);
  });

  it('makes a store due when it or a session changes, and fetches no text otherwise', async () => {
    const { server, fleet, namespace, dream } = await staging();
    const isDue = async () => (await dueNamespaces(fleet, [namespace], () => true)).due.length > 0;
    await dream();
    server.requests.length = 0;
    expect(await isDue()).toBe(false);
    expect(server.requests.map(({ route, query }) => [route, query.view])).toEqual([
      ['GET /memories', 'basic'],
      ['GET /v1/sessions', undefined],
    ]);

    server.write('staging.md', `${FRESH}More.\n`);
    expect(await isDue()).toBe(true);
    await dream();
    expect(await isDue()).toBe(false);
    server.say('sesn_1', [said('Thanks.')]);
    expect(await isDue()).toBe(true);
  });

  it('refuses to write the copy as a plain folder', async () => {
    const { fleet, namespace } = await staging();
    await expect(undo(opened({ namespace, store: new Store(namespace.memory, fleet.stateRoot) }))).rejects.toThrow(
      'only a copy',
    );
  });
});

describe('sessions', () => {
  const call = (id, name, input, text) => [
    { type: 'agent.tool_use', id, name, input },
    { ...said(text, 'agent.tool_result'), tool_use_id: id },
  ];

  it('gives each turn once, with its speaker, from this store’s sessions alone', async () => {
    const { server, model, namespace, dream } = await tempHosted(indexed({ 'staging.md': STALE }));
    const moment = { processed_at: '2026-11-02T10:00:00Z' };
    const first = [said('First words.'), said('Relayed words.', 'agent.thread_message_received')];
    server.say(
      'sesn_1',
      [...first, said('Injected.', 'system.message')].map((event) => ({ ...event, ...moment })),
    );
    server.say('sesn_1', [{ ...said('Queued words.'), processed_at: null }]);
    server.say('sesn_2', [said('Foreign words.')], { memoryStore: 'memstore_other' });
    server.say('sesn_3', [said('Archived words.')], { archived_at: '2026-11-03T00:00:00Z' });
    await dream();
    Object.assign(server.sessions.get('sesn_1').events.at(-1), moment);
    server.say('sesn_1', [{ type: 'agent.thinking', ...moment }]);
    await dream();

    const turns = model.requests.map(({ text }) => text.match(/\w+: (?:\w+ words|Injected)/g));
    expect(turns[0].sort()).toEqual(['agent: Relayed words', 'human: Archived words', 'human: First words']);
    expect(turns[1].filter((turn) => turn.includes('Queued'))).toEqual(['human: Queued words']);
    expect(readFiles(namespace.transcripts[0])['sesn_1.jsonl'].match(/\w+(?= words)/g)).toEqual([
      'First',
      'Relayed',
      'Queued',
    ]);
  });

  it('counts calls on the mount as memory access, and never as evidence', async () => {
    const { server, model, store, dream } = await tempHosted(indexed({ 'staging.md': STALE }));
    server.say('sesn_1', [
      said('What does staging run?'),
      ...call('sevt_call_000001', 'read', { file_path: `${MOUNT}/staging.md` }, 'recalled one'),
      ...call('sevt_call_000002', 'bash', { command: `cat ${MOUNT}/staging.md` }, 'recalled two'),
      ...call('sevt_call_000003', 'grep', { pattern: 'x', path: '/mnt/memory' }, 'recalled three'),
      ...call('sevt_call_000004', 'read', { file_path: `${MOUNT}-2/staging.md` }, 'recalled four'),
      ...call('sevt_call_000005', 'bash', { command: 'psql --version' }, 'observed'),
    ]);
    await dream();
    expect(store().state().ledger['staging.md'].reads).toHaveLength(2);
    expect(model.requests[0].text).toContain('tool: observed');
    expect(model.requests[0].text).not.toContain('recalled');
  });

  it('drops the log of a deleted session, and copies nothing that was said in a pause', async () => {
    const { server, namespace, store } = await staging();
    await store().refresh();
    store().consent.choose({
      paused: true,
      silences: [{ reason: 'paused', from: { time: '2026-11-10', logs: {} } }],
      turns: [],
    });
    server.sessions.delete('sesn_1');
    server.say('sesn_2', [said('Open.'), { ...said('Private.'), processed_at: '2026-11-11T00:00:00Z' }]);
    await store().refresh();
    expect(readFiles(namespace.transcripts[0])).toEqual({ 'sesn_2.jsonl': expect.stringMatching(/^.*Open.*\n$/) });
  });
});

describe('erasing', () => {
  it('deletes every memory, redacts every version, and names what remains', async () => {
    const { server, namespace, dir, dream } = await staging(TWINS);
    await dream();
    const receipt = await eraseHosted(namespace, server.env);
    expect(server.notes()).toEqual({});
    expect(server.versions.filter(({ path, content }) => path || content)).toEqual([]);
    expect(readFiles(join(dir, 'state/hosted'))).toEqual({});
    expect(receipt.versions).toBe(server.versions.length);
    expect(receipt.remains).toEqual([expect.stringContaining('sesn_1'), expect.stringContaining(STORE)]);
  });

  it('forgets one note with its past, and the past of the index', async () => {
    const { server, namespace, dream } = await staging({ 'other.md': 'Stays.\n' });
    await dream();
    server.write('MEMORY.md', '- [other](other.md)\n');
    expect(await forgetHosted(namespace, 'staging.md', server.env, ['MEMORY.md'])).toMatchObject({ memories: 1 });
    expect(JSON.stringify(server.versions)).not.toMatch(/staging/i);
    expect(server.notes()).toEqual(indexed({ 'other.md': 'Stays.\n' }));
  });
});

describe('the config', () => {
  const load = (lines) => loadConfig(undefined, tempDir({ 'memdream.yaml': `namespaces:\n  ${lines}\n` }));

  it.each([
    ['a: { memoryStore: ../x }', "must be a memory store's id"],
    ['a: { memoryStore: memstore_1, memory: x }', 'Remove one'],
    ['a: { apply: structure }', 'a.memory must be a path'],
    ['"a-{id}": { memoryStore: memstore_1 }', 'List each store'],
    ['a: { memoryStore: memstore_1 }\n  b: { memoryStore: memstore_1 }', 'is also the store of'],
  ])('refuses %s', (lines, message) => {
    expect(() => load(lines)).toThrow(message);
  });

  it('keeps the copy under --state', () => {
    const state = tempDir();
    const { config } = new Fleet(load('a: { memoryStore: memstore_1 }'), state);
    expect(namespaceNamed(config, 'a').memory).toBe(join(state, 'hosted/memstore_1/memory'));
  });

  it('is checked by doctor', async () => {
    const { server, fleet } = await staging();
    const ofMemory = async () =>
      (await doctor({ openFleet: () => fleet, env: server.env, onProgress() {} })).checks.filter(
        ({ topic }) => topic === 'memory',
      );
    expect(await ofMemory()).toMatchObject([{ result: 'ok' }]);
    server.hooks.before = () => 404;
    expect(await ofMemory()).toMatchObject([{ result: 'wrong', message: expect.stringContaining('Check the id') }]);
  });
});
