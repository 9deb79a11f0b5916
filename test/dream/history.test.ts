import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { datesOf } from '../../src/state/claim-dates.ts';
import { human, tool } from '../support/logs.ts';
import { indexed, OFFLINE, tempNamespace } from '../support/namespace.ts';
import { correction, HUMAN_SAYS, MERGE, SHOP, TWINS, UPGRADE, UPGRADED, WE_UPGRADED } from './shop.ts';

const MARCH = '2026-03-05T12:00:00Z';
const JUNE = '2026-06-05T12:00:00Z';
const OLDER = { held: [{ reason: expect.stringContaining('older than the claim') }], changes: [] };
const logged = (path) => `/home/dev/.claude/projects/shop/memory/${path}`;
const writes = (path, content, time) => tool('Write', { file_path: logged(path), content }, 'Saved.', { time });
const reads = (path) => tool('Read', { file_path: logged(path) }, 'The note.');

describe('the date of a claim', () => {
  test('"yesterday" is the day before it was said, whenever the dream runs', async () => {
    const outcomes = [];
    for (const day of ['2026-11-09', '2026-12-24']) {
      const shop = tempNamespace(indexed({ 'db.md': 'The migration is pending.\n' }));
      shop.log('chat', human('We migrated yesterday', '2026-11-10T12:00:00Z'));
      await shop.dream({ corrections: [correction('db.md', 'We migrated yesterday', 'is pending', `ran on ${day}`)] });
      outcomes.push(shop.notes()['db.md']);
    }
    expect(outcomes).toEqual(['The migration ran on 2026-11-09.\n', 'The migration is pending.\n']);
  });

  test('a March session imported after a November correction does not overturn it', async () => {
    const shop = tempNamespace(SHOP, HUMAN_SAYS);
    await shop.dream(UPGRADE);
    shop.log('march', human('Staging is on 14.', MARCH));
    const run = await shop.dream({ corrections: [correction('staging.md', 'is on 14', '17', '14')] });
    expect(run).toMatchObject(OLDER);
    expect(shop.notes()).toEqual(UPGRADED);
  });

  test('is that of the logged write that introduced it', async () => {
    const said = [human(WE_UPGRADED, MARCH)];
    const shop = tempNamespace(SHOP, { said, wrote: writes('staging.md', SHOP['staging.md'], JUNE) });
    expect(await shop.dream(UPGRADE)).toMatchObject(OLDER);
  });

  test('does not move when the same text is written again', async () => {
    const [first, again] = [MARCH, '2026-09-01T12:00:00Z'].map((time) =>
      writes('staging.md', SHOP['staging.md'], time),
    );
    const shop = tempNamespace(SHOP, { first, said: [human(WE_UPGRADED, JUNE)], again });
    await shop.dream(UPGRADE);
    expect(shop.notes()).toEqual(UPGRADED);
  });

  test('is that of the earlier pin when no write was logged', async () => {
    const shop = tempNamespace({ ...SHOP, 'staging.md': 'Staging has no database.\n' });
    await shop.dream({}, OFFLINE);
    shop.write(SHOP);
    shop.log('old', human(WE_UPGRADED, '2020-03-05T12:00:00Z'));
    expect(await shop.dream(UPGRADE)).toMatchObject(OLDER);
  });

  test('holds nothing back when only `modified:` gives it', async () => {
    const header = '---\nmodified: 2027-01-01\n---\n';
    const shop = tempNamespace({ ...SHOP, 'staging.md': header + SHOP['staging.md'] }, HUMAN_SAYS);
    await shop.dream(UPGRADE);
    expect(shop.notes()['staging.md']).toBe(header + UPGRADED['staging.md']);
  });
});

describe("a note's history", () => {
  test('is as it was after a link in it is repaired, and after a rename', async () => {
    const text = 'Sign every release tag for [[staging]].\n';
    const chat = [writes('tags.md', text, MARCH), reads('tags.md'), reads('staging.md'), human('Tags are signed.')];
    const shop = tempNamespace({ ...SHOP, 'tags.md': text }, { chat });
    await shop.dream({ confirmations: [{ note: 'tags.md', quote: 'Tags are signed' }] });
    const { ledger, claims } = shop.store.state();
    expect(ledger['tags.md']).toMatchObject({ verified: { speaker: 'human' }, reads: [{ session: 'chat' }] });

    renameSync(join(shop.memory, 'staging.md'), join(shop.memory, 'database.md'));
    expect(await shop.dream()).toMatchObject({ prompts: [] });
    expect(shop.notes()['tags.md']).toBe('Sign every release tag for [[database]].\n');
    const after = shop.store.state();
    expect(after.ledger['tags.md']).toEqual({ ...ledger['tags.md'], hash: expect.any(String) });
    expect(after.ledger['database.md']).toEqual(ledger['staging.md']);
    expect(Object.values(after.claims).sort()).toEqual(Object.values(claims).sort());
    expect(datesOf(after.claims, 'tags.md', text)).toEqual([new Date(MARCH).toISOString()]);
  });

  test('follows a merge, and no read is counted twice under full', async () => {
    const shop = tempNamespace(indexed(TWINS), { chat: [human('Ship it.'), reads('deploy.md'), reads('shipping.md')] });
    await shop.dream(MERGE);
    await shop.dream(MERGE, { full: true });
    const { ledger } = shop.store.state();
    expect(Object.keys(ledger)).toEqual(['MEMORY.md', 'deploy.md']);
    expect(ledger['deploy.md'].reads).toHaveLength(2);
  });
});
