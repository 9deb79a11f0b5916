import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { forget } from '../../src/actions/forget.ts';
import { undo } from '../../src/actions/undo.ts';
import { readFiles } from '../support/files.ts';
import { OFFLINE, opened, tempNamespace } from '../support/namespace.ts';

const NOTES = { 'a.md': 'Alpha.\n', 'vpn.md': 'How to connect.\n' };
const index = (entry) => `# Memory\n\n${entry}\n- [A](a.md) — alpha\n`;
const ENTRY = '- [VPN](vpn.md) — the tunnel needs port 4443';

async function withMovedEntry() {
  const shop = tempNamespace({ ...NOTES, 'MEMORY.md': index(ENTRY) });
  await shop.dream({}, OFFLINE);
  rmSync(join(shop.namespace.memory, 'vpn.md'));
  await shop.dream({}, OFFLINE);
  expect(readFiles(shop.namespace.memory)['MEMORY-gone.md']).toContain(ENTRY);
  return shop;
}

test('an entry that moved when its note went is forgotten with its page', async () => {
  const shop = await withMovedEntry();
  expect((await forget(opened(shop), 'vpn.md')).remaining).toEqual([]);
  expect(readFiles(shop.namespace.memory)).toEqual({
    'a.md': NOTES['a.md'],
    'MEMORY.md': '# Memory\n\n- [A](a.md) — alpha\n',
  });
  expect(JSON.stringify(readFiles(opened(shop).store.dir))).not.toContain('port 4443');
});

test('undo puts the entry back, and it then stays', async () => {
  const shop = await withMovedEntry();
  await undo(opened(shop));
  await shop.dream({}, OFFLINE);
  expect(readFiles(shop.namespace.memory)).toEqual({ 'a.md': NOTES['a.md'], 'MEMORY.md': index(ENTRY) });
});

test('an entry with no link syntax is forgotten with its note', async () => {
  const shop = tempNamespace({ ...NOTES, 'MEMORY.md': index('- `vpn.md` — the tunnel needs port 4443') });
  await forget(opened(shop), 'vpn.md');
  expect(readFiles(shop.namespace.memory)['MEMORY.md']).toBe('# Memory\n\n- [A](a.md) — alpha\n');
});
