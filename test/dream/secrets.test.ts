import { expect, test } from 'vitest';
import { human } from '../support/logs.ts';
import { indexed, tempNamespace } from '../support/namespace.ts';
import { FORMS } from '../support/secret-forms.ts';
import { correction, expectAtRest, SHOP, UPGRADE, UPGRADED, WE_UPGRADED } from './shop.ts';

const TOKEN = ['ghp', 'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'].join('_');

test('a token in a transcript is in no request, note, run or state file, and a look-alike is left alone', async () => {
  const said = `${WE_UPGRADED} with ${TOKEN} in task-activetasklist-797c9e18.`;
  const shop = tempNamespace(SHOP, { chat: [human(said)] });
  const run = await shop.dream(UPGRADE);
  expect(shop.notes()).toEqual(UPGRADED);
  expect(JSON.stringify([run, shop.stateFiles()])).not.toContain(TOKEN);
  expect(run.requests[0].text).toContain('task-activetasklist-797c9e18');
});

test.each([
  (port) => `Call it with ${TOKEN} on ${port}.\n`,
  (port) => `Read ${TOKEN} on ${port}, write ${TOKEN} on 8443.\n`,
  (port) => `Key ${TOKEN}\nThe local server is listening on ${port}\n`,
])('a short correction beside a secret lands, and only undo keeps the secret (%#)', async (note) => {
  const shop = tempNamespace(indexed({ 'api.md': note(8080) }), { chat: [human('No, use port 8081')] });
  const model = { corrections: [correction('api.md', 'use port 8081', '8080', '8081')] };
  const run = await shop.dream(model);
  expect(shop.notes()['api.md']).toBe(note(8081));
  const others = Object.entries(shop.stateFiles()).filter(([path]) => !path.startsWith('undo/'));
  expect(JSON.stringify([run, others])).not.toContain(TOKEN.slice(-8));
  await expectAtRest(shop, model);
  await shop.undo();
  expect(shop.notes()['api.md']).toBe(note(8080));
});

test('two namespaces dreamed together share no text', async () => {
  const canaries = ['canary-aardvark', 'canary-bandicoot'];
  const shops = canaries.map((canary) => tempNamespace(indexed({ 'who.md': canary }), { chat: [human(canary)] }));
  const runs = await Promise.all(shops.map((shop) => shop.dream()));
  const seen = runs.map((run, i) => JSON.stringify([run, shops[i].stateFiles()]));
  expect(seen.map((text) => canaries.filter((canary) => text.includes(canary)))).toEqual(canaries.map((c) => [c]));
});

test('no form of secret, in a turn or a note, is in a request, the run or the state', async () => {
  const texts = FORMS.map(([form, secret], i) => `Form ${i} follows.\n${form.replace('§', secret)}\n`);
  const notes = { ...SHOP, 'access.md': texts.join('\n') };
  const shop = tempNamespace(notes, { chat: [human(WE_UPGRADED), ...texts.map((text) => human(text))] });
  const run = await shop.dream(UPGRADE);
  const sent = run.requests.map(({ text }) => text).join('\n');
  expect(FORMS.map((_, i) => `Form ${i} follows.`).filter((label) => !sent.includes(label))).toEqual([]);
  const kept = JSON.stringify([run, shop.stateFiles()]);
  expect([...new Set(FORMS.map(([, secret]) => secret))].filter((secret) => kept.includes(secret))).toEqual([]);
  expect(shop.notes()['access.md']).toBe(notes['access.md']);
});

test.each([
  ['a wrapper', 'Is <key>Password</key><string>§</string> right?'],
  ['a recital', 'Every nightly job on the staging cluster signs in with this password: §'],
])('a secret stays hidden when %s takes away the words that give it away', async (_, form) => {
  const secret = 'Tr0ub4dor-9xq';
  const note = 'Every nightly job on the staging cluster signs in with this password:\n\n- See the vault.\n';
  const shop = tempNamespace(indexed({ 'access.md': note }), { chat: [human(form.replace('§', secret))] });
  const run = await shop.dream();
  expect(run.requests[0].text).toContain('‹redacted›');
  expect(JSON.stringify([run, shop.stateFiles()])).not.toContain(secret);
});
