import { expect, test } from 'vitest';
import { pause, readIndex } from '../../src/index.ts';
import { measure } from '../../src/memory/index/budget.ts';
import { ownMemory } from './own-memory.ts';

const CUT = '(The index goes on in /memories/MEMORY.md.)\n';

test('the index is given as plain text, and not while paused', async () => {
  const { memory, options, store } = ownMemory({ 'MEMORY.md': '\ufeff- [A](a.md)\r\n' });
  expect(await readIndex(memory, options)).toBe('- [A](a.md)\n');
  expect(await store.auditLog.entries(['MEMORY.md'])).toMatchObject([{ action: 'read', note: 'MEMORY.md', size: 12 }]);
  await pause(memory, options);
  expect(await readIndex(memory, options)).toBe('');
});

test('a new memory has an empty one', async () => {
  const { memory, options } = ownMemory();
  expect(await readIndex(memory, options)).toBe('');
});

test.each([
  ['- short\n', 199],
  [`- ${'語'.repeat(333)}\n`, 24],
  [`${'x'.repeat(25_000)}\n`, 0],
])('one over its budget is cut between lines, and says so (%#)', async (line, kept) => {
  const { memory, options } = ownMemory({ 'MEMORY.md': line.repeat(201) });
  const index = await readIndex(memory, options);
  expect(index).toBe(line.repeat(kept) + CUT);
  expect(measure(index).bytes).toBeLessThanOrEqual(25_000);
});
