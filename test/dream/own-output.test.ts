import { expect, test } from 'vitest';
import { tool } from '../support/logs.ts';
import { tempNamespace } from '../support/namespace.ts';
import { SHOP } from './shop.ts';

test.each([
  ['Bash', { command: 'memdream search ./memory postgres' }],
  ['mcp__memdream__search', { query: 'postgres' }],
])('what memdream tells the agent through %s verifies no note', async (name, input) => {
  const shop = tempNamespace(SHOP, { recall: tool(name, input, 'staging.md: Staging runs Postgres 15, it says') });
  const run = await shop.dream({ confirmations: [{ note: 'staging.md', quote: 'Postgres 15, it says' }] });
  expect(run.requests.map(({ text }) => text).join()).not.toContain('it says');
  expect(shop.store.state().ledger['staging.md'].verified).toBeUndefined();
});
