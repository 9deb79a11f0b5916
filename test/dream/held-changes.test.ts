import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { agent, human } from '../support/logs.ts';
import { indexed, OFFLINE, tempNamespace } from '../support/namespace.ts';
import { AGENT_SAYS, correction, expectAtRest, MERGE, SHOP, TWINS, UPGRADE, UPGRADED, WE_UPGRADED } from './shop.ts';

async function withHeldUpgrade() {
  const shop = tempNamespace(SHOP, AGENT_SAYS);
  const run = await shop.dream(UPGRADE);
  expect(run.held).toMatchObject([{ note: 'staging.md', reason: "it rests on the agent's word alone" }]);
  expect(shop.notes()).toEqual(SHOP);
  return shop;
}

describe('a held correction', () => {
  test('waits without another request or write', async () => {
    await expectAtRest(await withHeldUpgrade(), UPGRADE);
  });

  test('is applied by a higher level with no model, and counts against its note once', async () => {
    const shop = await withHeldUpgrade();
    const run = await shop.dream({}, { ...OFFLINE, apply: 'implied' });
    expect(shop.notes()).toEqual(UPGRADED);
    expect(run.after.held).toBe(0);
    expect(shop.store.state().ledger['staging.md'].contradictions).toBe(1);
  });

  test('is neither judged again nor counted again under full', async () => {
    const shop = await withHeldUpgrade();
    expect(await shop.dream(UPGRADE, { full: true })).toMatchObject({
      prompts: ['screen'],
      held: [],
      after: { held: 1 },
    });
    expect(shop.store.state().ledger['staging.md'].contradictions).toBe(1);
  });

  test('is superseded by newer evidence, which the judge sees beside the old', async () => {
    const shop = await withHeldUpgrade();
    shop.log('later', human('Staging is on 18 now.', '2026-11-20T12:00:00Z'));
    const run = await shop.dream({ corrections: [correction('staging.md', 'on 18 now', '15', '18')] });
    expect(run.requests.find(({ prompt }) => prompt === 'judge').text).toContain(WE_UPGRADED);
    expect(shop.notes()['staging.md']).toBe('Staging runs Postgres 18.\n');
    expect(run.after.held).toBe(0);
  });

  test('goes back to the judge when someone edits its note, even if its span is still there', async () => {
    const shop = await withHeldUpgrade();
    const edited = { 'staging.md': 'Staging runs Postgres 15 only in the legacy region.\n' };
    shop.write(edited);
    const run = await shop.dream({}, { ...OFFLINE, apply: 'implied' });
    expect(shop.notes()).toMatchObject(edited);
    expect(run.after).toMatchObject({ held: 0, queued: 1 });
    expect(await shop.dream()).toMatchObject({ after: { held: 0, queued: 0 } });
  });

  test('is stored as the judge last wrote it', async () => {
    const shop = await withHeldUpgrade();
    shop.append('staging.md', 'Its backups are nightly.\n');
    await shop.dream(
      { corrections: [correction('staging.md', WE_UPGRADED, 'Postgres 15', 'version 17')] },
      { full: true },
    );
    await shop.dream({}, { ...OFFLINE, apply: 'implied' });
    expect(shop.notes()['staging.md']).toBe('Staging runs version 17.\nIts backups are nightly.\n');
  });

  test('follows its note through a rename, and goes when the note does', async () => {
    const shop = await withHeldUpgrade();
    renameSync(join(shop.memory, 'staging.md'), join(shop.memory, 'db.md'));
    const model = { corrections: [{ ...UPGRADE.corrections[0], note: 'db.md' }] };
    expect(await shop.dream(model)).toMatchObject({ held: [{ note: 'db.md' }], after: { held: 1 } });
    rmSync(join(shop.memory, 'db.md'));
    expect(await shop.dream(model)).toMatchObject({ after: { held: 0, queued: 0 } });
  });

  test('follows its lines when the index overflows into a page', async () => {
    const filler = Array.from({ length: 210 }, (_, i) => `- Shelf ${i} holds spare parts\n`).join('');
    const index = `# Memory\n\n## Shelves\n\n${filler}\n## Databases\n\nStaging runs Postgres 15.\n`;
    const model = { corrections: [{ ...UPGRADE.corrections[0], note: 'MEMORY.md#Databases' }] };
    const shop = tempNamespace({ 'MEMORY.md': index }, AGENT_SAYS);
    expect(await shop.dream(model)).toMatchObject({ held: [{ note: 'MEMORY.md' }] });
    expect(shop.notes()['MEMORY.md']).not.toContain('Postgres');
    await expectAtRest(shop, model);

    expect(await shop.dream(model, { apply: 'implied' })).toMatchObject({ prompts: [], after: { held: 0 } });
    expect(
      Object.values(shop.notes())
        .join('')
        .match(/Postgres \d+/g),
    ).toEqual(['Postgres 17']);
  });

  test('keeps its note out of merges', async () => {
    const shop = tempNamespace(indexed(TWINS), { chat: [agent('Rollbacks are instant now.')] });
    const corrections = [correction('shipping.md', 'Rollbacks are instant', 'take ten minutes', 'are instant')];
    await shop.dream({ ...MERGE, corrections });
    expect(shop.notes()).toEqual(indexed(TWINS));
  });
});

describe('a held merge', () => {
  const repeat = { 'deploy.md': TWINS['deploy.md'], 'shipping.md': 'Deploys go out from main branch.\n' };

  async function withHeldMerge() {
    const shop = tempNamespace(indexed(repeat));
    expect(await shop.dream(MERGE, { apply: 'structure' })).toMatchObject({ held: [{ rule: 'duplicate' }] });
    return shop;
  }

  test('waits, and is applied by a higher level with no request', async () => {
    const shop = await withHeldMerge();
    await expectAtRest(shop, MERGE, { apply: 'structure' });
    expect(await shop.dream(MERGE)).toMatchObject({ prompts: [], changes: [{ rule: 'duplicate' }] });
    expect(shop.notes()).toEqual(
      indexed({ 'deploy.md': `${repeat['deploy.md']}\n## shipping\n\n${repeat['shipping.md']}` }),
    );
  });

  test.each([
    ['no longer says the same', (shop) => shop.write({ 'deploy.md': 'The release manager approves deploys.\n' })],
    ['is gone', (shop) => rmSync(join(shop.memory, 'deploy.md'))],
  ])('is dropped once the note that would stay %s', async (_, edit) => {
    const shop = await withHeldMerge();
    edit(shop);
    expect(await shop.dream({}, OFFLINE)).toMatchObject({ after: { held: 0 } });
    expect(shop.notes()['shipping.md']).toBe(repeat['shipping.md']);
  });
});

test('the level none holds structural repairs too, until a level allows them', async () => {
  const before = { 'tags.md': SHOP['tags.md'] };
  const shop = tempNamespace(before);
  expect(await shop.dream({}, { apply: 'none' })).toMatchObject({ changes: [], after: { held: 1 } });
  expect(shop.notes()).toEqual(before);
  await expectAtRest(shop, {}, { apply: 'none' });
  expect(await shop.dream()).toMatchObject({ after: { held: 0 } });
  expect(shop.notes()['MEMORY.md']).toContain('(tags.md)');
});
