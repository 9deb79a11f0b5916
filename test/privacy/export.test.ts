import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { erase } from '../../src/actions/erase.ts';
import { exportMemory } from '../../src/actions/export.ts';
import { exportMarkdown } from '../../src/privacy/export-markdown.ts';
import { correction, SHOP, UPGRADE, WE_UPGRADED } from '../dream/shop.ts';
import { writeFiles } from '../support/files.ts';
import { agent, human } from '../support/logs.ts';
import { opened, tempNamespace } from '../support/namespace.ts';

test('it has the notes, history with quotes, held changes, recordings, audit entries and what is elsewhere', async () => {
  const shop = tempNamespace(
    { ...SHOP, 'plan.txt': '```\n<b>Tea</b>\n```\n', 'photo.png': '\0' },
    { chat: [human(`${WE_UPGRADED}.`), agent('Tags get a stamp now.')] },
  );
  writeFiles(shop.store.recordings, { 'call.jsonl': '{"role":"user","content":"Hello there."}\n' });
  await shop.dream({ corrections: [...UPGRADE.corrections, correction('tags.md', 'get a stamp', 'Sign', 'Stamp')] });
  shop.store.audit({ actor: 'agent', action: 'view', note: 'tags.md', size: 24 });

  const held = await exportMemory(opened(shop));
  expect(held).toMatchObject({ otherFiles: ['photo.png'], held: [{ note: 'tags.md' }], problems: [] });
  const text = exportMarkdown(held);
  const parts = ['Staging runs Postgres 17.', '-Staging runs Postgres 15.', `“${WE_UPGRADED}” (human`, '+Stamp every'];
  for (const part of [...parts, 'Hello there.', 'agent view 24 tags.md', shop.logs]) expect(text).toContain(part);
  expect(text).toContain('````text\nplan.txt\n\n```\n<b>Tea</b>\n```\n````');
  expect((await shop.store.auditLog.entries([])).at(-1)).toMatchObject({ actor: 'person', action: 'export' });
});

test('after an erasure it is empty, and creates nothing', async () => {
  const shop = tempNamespace(SHOP);
  await erase(opened(shop));
  expect(await exportMemory(opened(shop))).toMatchObject({ notes: [], history: [], audit: [] });
  expect(existsSync(shop.store.dir)).toBe(false);
});
