import { expect, test } from 'vitest';
import { indexed, tempNamespace } from '../support/namespace.ts';
import { scripted } from '../support/scripted-model.ts';
import { except, HUMAN_SAYS, MERGE, SHOP, TWINS, UPGRADE, UPGRADED, WE_UPGRADED } from './shop.ts';

/** A model whose reply to `prompt` is still pending when `edit` happens. */
function racing(prompt, script, edit) {
  const answer = (request) => {
    edit();
    return scripted(script)(request);
  };
  return except(prompt, answer, script);
}

test('a line appended while the judge thinks survives, and the correction lands next run', async () => {
  const line = 'Its backups are nightly.\n';
  const shop = tempNamespace(SHOP, HUMAN_SAYS);
  const run = await shop.dream(racing('judge', UPGRADE, () => shop.append('staging.md', line)));
  expect(run).toMatchObject({ complete: false, changes: [], after: { queued: 1 } });
  await shop.dream(UPGRADE);
  expect(shop.notes()).toEqual({ ...SHOP, 'staging.md': UPGRADED['staging.md'] + line });
});

test('an edit of the index holds no correction back', async () => {
  const index = (version) => `- [Staging](staging.md) — Postgres ${version}\n- [Tags](tags.md)\n`;
  const edits = ['body', 'index'].map((part) => ({ part, old: 'Postgres 15', new: 'Postgres 17' }));
  const script = { corrections: [{ note: 'staging.md', quote: WE_UPGRADED, edits }] };
  const shop = tempNamespace({ ...SHOP, 'MEMORY.md': index(15) }, HUMAN_SAYS);
  await shop.dream(racing('judge', script, () => shop.write({ 'MEMORY.md': `# Shop\n\n${index(15)}` })));
  expect(shop.notes()).toEqual({ ...UPGRADED, 'MEMORY.md': `# Shop\n\n${index(17)}` });
});

test('a line appended to a note that is being merged survives the merge, a run later', async () => {
  const line = '\nTag it.\n';
  const shop = tempNamespace(indexed(TWINS));
  const run = await shop.dream(racing('merge', MERGE, () => shop.append('shipping.md', line)));
  expect(run.changes).toEqual([]);
  await shop.dream(MERGE);
  expect(shop.notes()).toEqual(
    indexed({ 'deploy.md': `${TWINS['deploy.md']}\n## shipping\n\n${TWINS['shipping.md']}${line}` }),
  );
});
