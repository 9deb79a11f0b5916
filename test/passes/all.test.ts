import { expect, onTestFinished, test } from 'vitest';
import { replacements } from '../../src/memory/edits.ts';
import { allPasses, STAGES } from '../../src/passes/all.ts';
import { defineKind } from '../../src/passes/kind.ts';
import { memdream } from '../support/cli.ts';
import { indexed, tempNamespace } from '../support/namespace.ts';

const NOTES = indexed({ 'deploy.md': 'Deploy on Mondays!!!\n' });

/** Adds a pass to the list, and to nothing else, until the test ends. */
function withToyPass(offers) {
  const events = [];
  const kind = defineKind('shouting', {
    title: 'Calmed down',
    whyHeld: 'tone is a matter of taste',
    onApplied: (_, { finding }) => events.push(`applied to ${finding.note}`),
    onRejected: (_, { change }) => events.push(`rejected for ${change.note}`),
  });
  const find = ({ notes }) =>
    notes.flatMap(({ path, text }) => {
      const start = text.indexOf('!!!');
      if (start === -1) return [];
      const edits = replacements(path, text, [{ start, end: start + 3, text: '.' }]);
      const fix = { edits, level: 'implied', keys: [`shouting:${path}`] };
      return { rule: kind.rule, note: path, line: 1, message: 'It shouts.', evidence: [], fix };
    });
  STAGES.push([{ kinds: [kind], check: ({ folder }) => find(folder), ...offers(find) }]);
  onTestFinished(() => STAGES.pop());

  const shop = tempNamespace(NOTES);
  const run = (command, ...args) => memdream([command, shop.memory, ...args, '--state', shop.stateRoot]);
  return { shop, run, events };
}

const HOOKS = {
  'a free repair': (find) => ({ repair: ({ plan }) => find(plan.folder) }),
  'a proposal': (find) => ({
    async run(context) {
      for (const finding of find(context.plan.folder)) context.propose(finding, { notes: [finding.note] });
      return 'done';
    },
  }),
};

test.each(Object.keys(HOOKS))(
  'a new pass that makes %s is checked, held, accepted, undone and reported',
  async (stage) => {
    const { shop, run, events } = withToyPass(HOOKS[stage]);
    expect((await run('check', '--json')).json().findings).toEqual([
      { rule: 'shouting', note: 'deploy.md', line: 1, message: 'It shouts.' },
    ]);

    const { held, after } = await shop.dream();
    expect(held).toMatchObject([{ rule: 'shouting', reason: 'tone is a matter of taste' }]);
    expect(after.findings).toEqual({ shouting: 1 });
    expect(shop.notes()).toEqual(NOTES);
    expect((await run('report', '--format', 'html')).stdout).toMatch(/calmed down/i);

    expect((await run('review', '--accept', held[0].id)).code).toBe(0);
    expect(shop.notes()['deploy.md']).toBe('Deploy on Mondays.\n');
    expect(events).toEqual(['applied to deploy.md']);
    expect((await run('log', '2')).stdout).toContain('Calmed down  deploy.md:1');

    expect((await run('undo')).code).toBe(0);
    expect(await shop.dream({}, { apply: 'implied' })).toMatchObject({ changes: [], after: { held: 1 } });
    expect(shop.notes()).toEqual(NOTES);
  },
);

test('a new kind of finding hears that a person rejected it', async () => {
  const { shop, run, events } = withToyPass(HOOKS['a proposal']);
  const { held } = await shop.dream();
  await run('review', '--reject', held[0].id);
  expect(events).toEqual(['rejected for deploy.md']);
});

test('no two kinds of finding have the same rule', () => {
  const rules = allPasses().flatMap(({ kinds }) => kinds.map(({ rule }) => rule));
  expect(rules).toEqual([...new Set(rules)]);
});

test('a pass is in a later stage than the passes that it needs', () => {
  const late = STAGES.flatMap((stage, i) =>
    stage.flatMap(({ needs = [] }) => needs.filter((other) => !STAGES.slice(0, i).flat().includes(other))),
  );
  expect(late).toEqual([]);
});
