import { draftOf } from '../../src/actions/edit.ts';
import { review } from '../../src/actions/review.ts';
import { staleness } from '../../src/actions/staleness.ts';
import { waiting } from '../../src/actions/waiting.ts';
import { AGENT_SAYS, HUMAN_SAYS, UPGRADE, WE_UPGRADED } from '../dream/shop.ts';
import { opened, tempNamespace } from '../support/namespace.ts';

export const STAGING =
  '---\ndescription: The staging database\n---\nStaging runs Postgres 15.\nIt is reset on Sundays.\n';
export const NOTES = {
  'MEMORY.md': '- [Staging](staging.md) — the database\n- [Tags](tags.md)\n',
  'staging.md': STAGING,
  'tags.md': 'Sign every release tag.\n',
};
export const DOUBT = { corrections: [{ note: 'staging.md', quote: WE_UPGRADED, doubt: 'The version may be old.' }] };

/** A namespace after one dream, with what a person can do to it. `id` is that of the first thing that waits. */
export async function dreamed(notes, sessions, model, settings = {}) {
  const shop = tempNamespace(notes, sessions);
  await shop.dream(model, settings);
  const decide = (decisions) => review(opened(shop), decisions);
  const queue = () => waiting(opened(shop));
  const id = (await queue())[0]?.id;
  const draft = (name = id) => draftOf(opened(shop), name);
  return {
    ...shop,
    id,
    decide,
    queue,
    draft,
    status: async (path = 'staging.md') => (await staleness(opened(shop))).notes.find((note) => note.path === path),
    async edit(change, name = id) {
      const shown = await draft(name);
      return decide({ edit: [{ ...shown, ...change(shown) }] });
    },
  };
}

export const withHeld = (notes = NOTES) => dreamed(notes, AGENT_SAYS, UPGRADE);
export const withDoubt = (notes = NOTES) => dreamed(notes, HUMAN_SAYS, DOUBT);

export function replacing(old, replacement) {
  return ({ text }) => ({ text: text.replace(old, replacement) });
}
