import { expect } from 'vitest';
import { agent, human } from '../support/logs.ts';
import { withUsage } from '../support/model-server.ts';
import { indexed } from '../support/namespace.ts';
import { scripted } from '../support/scripted-model.ts';

export const SHOP = indexed({
  'staging.md': 'Staging runs Postgres 15.\n',
  'tags.md': 'Sign every release tag.\n',
});
export const UPGRADED = { ...SHOP, 'staging.md': 'Staging runs Postgres 17.\n' };

export function correction(note, quote, old, replacement, rest = {}) {
  return { note, quote, edits: [{ old, new: replacement }], ...rest };
}

export const WE_UPGRADED = 'We upgraded staging to 17';
export const UPGRADE = { corrections: [correction('staging.md', WE_UPGRADED, 'Postgres 15', 'Postgres 17')] };
export const HUMAN_SAYS = { upgrade: [human(`${WE_UPGRADED}.`)] };
export const AGENT_SAYS = { upgrade: [human('What is new?'), agent(`${WE_UPGRADED}.`)] };

export const TWINS = {
  'deploy.md': 'Deploys go out from the main branch.\n\nThe release manager approves each deploy first.\n',
  'shipping.md': 'Deploys go out from main branch.\n\nRollbacks take ten minutes.\n',
};
export const MERGE = {
  duplicates: [
    {
      notes: Object.keys(TWINS),
      repeats: [['Deploys go out from main branch.', 'Deploys go out from the main branch.']],
    },
  ],
};

/** About half of a screening window, in words that no note has. */
export function chatter(topic) {
  return Array.from({ length: 10 }, (_, i) => human(`${topic} ${i}: ${'lorem ipsum dolor sit amet '.repeat(150)}`));
}

/** Answers one prompt in its own way, and the others by the script. */
export function except(prompt, answer, script = UPGRADE) {
  return (request) => (request.prompt === prompt ? answer : scripted(script))(request);
}

/** Every reply costs 8 cents at the price of `roomFor`, and none is thought to cost over 12. */
export function metered(model) {
  const answer = typeof model === 'function' ? model : scripted(model);
  return (request) => withUsage(answer(request), { output: 8000 });
}

/** Settings under which this many `metered` requests fit. */
export function roomFor(count) {
  return { price: { input: 0, output: 10 }, maxCost: 0.08 * count + 0.05 };
}

export async function expectAtRest(shop, model, options = {}) {
  const before = { notes: shop.notes(), state: shop.stateFiles() };
  const state = shop.store.state();
  const run = await shop.dream(model, options);
  expect({ ...shop.store.state(), lastRun: state.lastRun, pinnedAt: state.pinnedAt }).toEqual(state);
  expect(run).toMatchObject({ id: null, prompts: [], changes: [], held: [] });
  expect({ notes: shop.notes(), state: shop.stateFiles() }).toEqual(before);
}
