import { describe, expect, test } from 'vitest';
import { subjectsOf } from '../../src/memory/subjects.ts';
import { judge } from '../../src/passes/correct/judge.ts';
import { agent, human } from '../support/correction.ts';
import { applyFixes, filesOf, folderOf, noteWith } from '../support/folder.ts';
import { stopsWith } from '../support/model-server.ts';
import { inventing, modelOf, scripted, turnsIn } from '../support/scripted-model.ts';

const memory = (version, host = 'Heroku') => ({
  'MEMORY.md': `- [Staging](db.md) — Postgres ${version}\n`,
  'db.md': noteWith(
    { description: `Staging runs Postgres ${version}` },
    `It runs Postgres ${version}.\nIt is on ${host}.`,
  ),
});
const SAID = 'We upgraded staging to 17 and moved it to Render';
const everywhere = (text) => ['body', 'description', 'index'].map((part) => ({ old: '15', new: text, part }));
const change = (edits, quote = SAID) => ({
  summary: 'It changed.',
  evidence: [{ quote, turn: 1 }],
  edits,
  wasTrue: true,
  about: 'world',
  basis: 'stated',
});
const verdict = (fields) => ({ note: 'db.md', changes: [], doubt: null, volatile: false, ...fields });
const reply = (...changes) => ({ notes: [verdict({ changes })] });
const inTurn =
  (...replies) =>
  () =>
    replies.shift();

async function hear(answer, { files = memory(15), turns = [human(SAID)], passages = [], dates = [] } = {}) {
  const folder = folderOf(files);
  const model = modelOf(answer);
  const subject = subjectsOf(folder).find(({ id }) => id === 'db.md');
  const leads = [{ subject: 'db.md', why: 'It changed.', turns, cited: [turns[0].id], failures: 0 }];
  const [{ kind, value }] = await judge([{ subject, leads, passages, datesOf: () => dates, written: dates }], model);
  applyFixes(folder, value?.findings ?? []);
  return { kind, ...value, files: filesOf(folder), requests: model.requests };
}

test('one finding fixes the body, the description and the index line', async () => {
  const heard = await hear(scripted({ corrections: [{ note: 'db.md', quote: SAID, edits: everywhere('17') }] }));
  expect(heard.files).toEqual(memory(17));
  expect(heard.findings).toMatchObject([
    { rule: 'contradiction', note: 'db.md', line: 4, evidence: [{ text: SAID }], fix: { level: 'stated' } },
  ]);
  expect([heard.requests.length, heard.doubt]).toEqual([1, undefined]);
});

test.each([null, 'The count was partial.'])('with no changes the note stays (doubt: %s)', async (doubt) => {
  expect(await hear(() => ({ notes: [verdict({ doubt })] }))).toMatchObject({
    files: memory(15),
    doubt: doubt ?? undefined,
  });
});

test('a rejected change goes back once with the reason, and the sound one beside it stands', async () => {
  const moved = change([{ old: 'Heroku', new: 'Render', part: 'body' }]);
  const heard = await hear(inTurn(reply(change(everywhere('18')), moved), reply(change(everywhere('17')), moved)));
  expect(heard.requests[1].text).toMatch(/<rejected because=".*18.* is in neither/);
  expect(heard).toMatchObject({ files: memory(17, 'Render'), doubt: undefined, findings: { length: 2 } });
  expect(heard.failures).toHaveLength(1);
});

test.each([
  ['is rejected again', reply(change(everywhere('17'), 'never said'))],
  ['is withdrawn', reply()],
  ['gets no usable reply', stopsWith('refusal')],
])('a rejected change that %s leaves the note doubtful', async (_, second) => {
  const heard = await hear(inTurn(reply(change(everywhere('18'))), second));
  expect(heard).toMatchObject({ files: memory(15), doubt: expect.stringContaining('failed a check') });
  expect(heard.requests).toHaveLength(2);
});

test('a change that misses the description is asked for again, and stands if nothing better comes', async () => {
  const partial = reply(change(everywhere('17').slice(0, 1)));
  expect(await hear(inTurn(partial, reply(change(everywhere('17')))))).toMatchObject({
    files: memory(17),
    findings: { length: 1 },
  });
  const kept = await hear(inTurn(partial, reply()));
  expect([kept.files['db.md'], kept.doubt]).toEqual([expect.stringContaining('It runs Postgres 17.'), undefined]);
});

test('two changes to the same words go back to be made into one', async () => {
  const to = (text) => change([{ old: 'Postgres 15 on Heroku', new: text, part: 'body' }]);
  const answer = inTurn(reply(to('Postgres 17 on Heroku'), to('Render')), reply(to('Postgres 17 on Render')));
  const { files } = await hear(answer, { files: { 'db.md': 'Postgres 15 on Heroku' } });
  expect(files['db.md']).toBe('Postgres 17 on Render');
});

test('nothing is decided while a reply is missing or unusable', async () => {
  expect((await hear(inTurn(reply(change(everywhere('18'))), undefined))).kind).toBe('waiting');
  expect((await hear(() => stopsWith('max_tokens'))).kind).toBe('failed');
});

test('a model that invents every field changes nothing', async () => {
  expect(await hear(inventing)).toMatchObject({ findings: [], files: memory(15), requests: { length: 2 } });
});

test('a March session does not overturn a November claim', async () => {
  const { findings, requests } = await hear(() => reply(change(everywhere('17'))), {
    turns: [human(SAID, { time: '2026-03-02T09:00:00.000Z' })],
    dates: ['2026-11-01T08:00:00.000Z'],
  });
  expect(requests[0].text).toContain('written="2026-11-01 08:00"');
  expect(findings[0].fix.hold).toContain('older than the claim');
});

test('turns are shown once each, earlier sessions first', async () => {
  const earlier = human('Now 16', { file: 'z.jsonl', time: '2026-01-01T00:00:00.000Z' });
  const turns = [human(SAID), agent('Noted', { line: 2 })];
  const { requests } = await hear(() => reply(), { turns, passages: [turns[1], earlier] });
  expect(turnsIn(requests[0].text).map(({ text }) => text)).toEqual(['Now 16', SAID, 'Noted']);
  expect(requests[0].text).toContain('<suspicion turns="2">');
});

test('a note about markup is corrected, though the model copies it escaped', async () => {
  const edit = { old: 'in &lt;body>', new: 'in a &lt;link> tag', part: 'body' };
  const { files } = await hear(() => reply(change([edit], 'use a &lt;link> tag')), {
    files: { 'db.md': 'Styles go in <body>.' },
    turns: [human('No, use a <link> tag')],
  });
  expect(files['db.md']).toBe('Styles go in a <link> tag.');
});

describe('several notes', () => {
  const SERVICES = ['alpha', 'beta', 'gamma'];
  const shared = human('Everything moved to Render today');
  const own = (name) => human(`${name} now has 32 cores`, { line: 2 + SERVICES.indexOf(name) });
  const fix = (name, text = '32') => ({
    note: `${name}.md`,
    quote: own(name).text,
    edits: [{ old: '8', new: text }],
  });

  async function hearAll(answer) {
    const model = modelOf(answer);
    const subjects = subjectsOf(
      folderOf(Object.fromEntries(SERVICES.map((name) => [`${name}.md`, `${name} has 8 cores.`]))),
    );
    const inputs = subjects.map((subject, i) => ({
      subject,
      leads: [{ why: 'It grew.', turns: [shared, own(SERVICES[i])], cited: [own(SERVICES[i]).id], failures: 0 }],
      passages: [],
      datesOf: () => [],
      written: [],
    }));
    const answers = await judge(inputs, model);
    const outcomes = answers.map(({ kind, value }) => value?.findings.map(({ note }) => note).join() ?? kind);
    return { outcomes, requests: model.requests.map(({ text }) => text) };
  }

  test('share one request, which shows their common turn once', async () => {
    const { outcomes, requests } = await hearAll(scripted({ corrections: [fix('alpha'), fix('gamma')] }));
    expect(outcomes).toEqual(['alpha.md', '', 'gamma.md']);
    expect(requests.map((text) => text.split(shared.text).length - 1)).toEqual([1]);
  });

  test('a retry shows only the note to mend and its turn, under the same number', async () => {
    const { requests } = await hearAll(scripted({ corrections: [fix('alpha'), fix('gamma', '64')] }));
    expect(requests[1].match(/<note id="\w+/g)).toEqual(['<note id="gamma']);
    expect(turnsIn(requests[1])).toMatchObject([{ number: 4, text: own('gamma').text }]);
  });

  test('one that draws a refusal does not block the others', async () => {
    const sound = scripted({ corrections: SERVICES.map((name) => fix(name)) });
    const { outcomes } = await hearAll((request) =>
      request.text.includes('beta') ? stopsWith('refusal') : sound(request),
    );
    expect(outcomes).toEqual(['alpha.md', 'failed', 'gamma.md']);
  });

  test('one that the reply leaves out is asked about again, and is never taken for true', async () => {
    const sound = scripted({ corrections: SERVICES.map((name) => fix(name)) });
    expect((await hearAll((request) => ({ notes: sound(request).notes.slice(0, 1) }))).outcomes).toEqual(
      SERVICES.map((name) => `${name}.md`),
    );
    expect((await hearAll(() => ({ notes: [] }))).outcomes).toEqual(['failed', 'failed', 'failed']);
  });
});
