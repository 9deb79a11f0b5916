import { describe, expect, test } from 'vitest';
import { serverWithBatch, settledState, waitingState } from './released-states.ts';

const runsIn = ({ runs }) => runs.map(({ id, kind, changes }) => `${id} ${kind} ${changes.length}`);
const noteIn = ({ notes }, path) => notes.find((note) => note.path === path);

describe('the settled state of format 1', () => {
  test('opens for log, report and why', async () => {
    const { command } = settledState();
    expect(runsIn(await command('log'))).toEqual(['3 undo 1', '2 review 1', '1 dream 7']);
    const report = await command('report');
    expect(report.summary).toMatchObject({ notes: 14, held: 1, misled: 3, waitingBytes: 0, problems: 0 });
    expect(noteIn(report, 'route-to-town.md')).toMatchObject({ reads: 3, contradictions: 1 });
    expect(await command('why', ['route-to-town.md'])).toMatchObject({
      status: { verifiedBy: { speaker: 'tool', text: 'north -> Tallowmere, Town Gate (4, 3)' } },
      changes: [{ id: '1.2', rule: 'contradiction' }],
    });
  });

  test('its held change is accepted and undone, and so is a change that the release made', async () => {
    const { command, notes } = settledState();
    const before = notes();
    expect(await command('review', ['--accept-all'])).toMatchObject({ id: 4, problems: [] });
    expect(notes()['play-command.md']).toContain('loads the newest save');
    await command('undo');
    expect(notes()).toEqual(before);
    expect((await command('undo', ['1.2'])).problems).toEqual([]);
    expect(notes()['route-to-town.md']).toContain('keep walking east');
  });

  test('its held change is rejected', async () => {
    const { command, notes, heldIds } = settledState();
    const before = notes();
    expect((await command('review', ['--reject-all'])).dismissed).toMatchObject([{ note: 'play-command.md' }]);
    expect([notes(), await heldIds()]).toEqual([before, {}]);
  });
});

describe('the waiting state of format 1', () => {
  const HELD = { contradiction: 'ac8ec93', lesson: '9445098', duplicate: '10a703d', hub: 'b3eb4b2', fold: '618c488' };

  function expectAllApplied(notes) {
    expect(notes).toMatchObject({
      'cache.md': 'The cache listens on port 6380.\n',
      'migrations.md': '# Lessons\n\nRun migrations before the deploy.\n\n<!-- from wednesday:1 -->\n',
      'invoices.md': expect.stringContaining('checks the totals first.\n\nReminders follow after ten days.\n'),
      'hub-mailer.md': expect.stringContaining('Every mailer retries a bounce twice.'),
      'billing.md': expect.stringContaining('Never restart `worker-16` by hand.\n\nFrom: sessions/run-16\n'),
    });
    expect(Object.keys(notes).filter((path) => /^(?:sessions|invoicing)/.test(path))).toEqual([]);
    for (const path of ['migrations.md', 'hub-mailer.md', 'billing.md']) expect(notes['MEMORY.md']).toContain(path);
    expect(notes['MEMORY.md']).not.toMatch(/sessions|invoicing\.md/);
  }

  test('opens for log, report, why, check and review', async () => {
    const { command, heldIds } = waitingState();
    expect(runsIn(await command('log'))).toEqual(['5 dream 0', '4 dream 1', '3 dream 1', '2 review 0', '1 dream 8']);
    const report = await command('report');
    expect(report.summary).toMatchObject({ notes: 66, held: 5, waitingBytes: 0 });
    expect(['cache.md', 'oncall.md', 'refunds.md'].map((path) => noteIn(report, path))).toMatchObject([
      { status: 'contradicted' },
      { status: 'doubtful', reason: expect.stringContaining('rotates on Fridays') },
      { status: 'doubtful', reason: expect.stringContaining('two approvals') },
    ]);
    expect(await command('why', ['staging.md'])).toMatchObject({
      status: { verifiedBy: { speaker: 'human', text: 'We upgraded staging to 17' } },
      changes: [{ id: '1.2', rule: 'contradiction' }],
    });
    const { findings } = await command('check');
    expect(findings.map(({ rule, note }) => `${rule} ${note}`)).toEqual([
      'rule-repeat pnpm.md',
      'rule-conflict push.md',
      'broken-link start.md',
    ]);
    expect(await heldIds()).toEqual(HELD);
  });

  test('its held changes are accepted and undone', async () => {
    const { command, notes, heldIds } = waitingState();
    const before = notes();
    expect((await command('review', ['--accept', Object.values(HELD).join()])).problems).toEqual([]);
    expectAllApplied(notes());
    expect(await heldIds()).toEqual({});
    expect((await command('undo')).problems).toEqual([]);
    expect(notes()).toEqual(before);
  });

  test('its held changes are rejected, beside the rejection that it has', async () => {
    const { command, notes, stored, heldIds } = waitingState();
    const [before, { held, refused }] = [notes(), stored('state.json')];
    expect(refused).toHaveLength(1);
    expect((await command('review', ['--reject-all'])).dismissed.map(({ id }) => id)).toEqual(Object.values(HELD));
    expect(stored('state.json').refused).toEqual([...refused, ...held.flatMap(({ keys }) => keys)]);
    await command('run', ['--offline', '--apply', 'implied']);
    expect([notes(), await heldIds()]).toEqual([before, {}]);
  });

  test('a dream keeps all that waits, and with no model applies the held changes that a higher level allows', async () => {
    const { command, notes, stored, heldIds } = waitingState();
    const { suspects, lessons, wiki, rules, refused, linkVerdicts } = stored('state.json');
    expect([suspects, lessons, wiki.hubs, rules.overlaps].map(({ length }) => length)).toEqual([1, 1, 2, 2]);
    expect((await command('run', ['--offline'])).changes).toEqual([]);
    expect(await heldIds()).toEqual(HELD);
    await command('run', ['--offline', '--apply', 'implied']);
    const { held } = await command('review');
    expect(held).toMatchObject([{ id: HELD.fold, reason: expect.stringContaining('a quarter') }]);
    await command('review', ['--accept', HELD.fold]);
    expectAllApplied(notes());
    expect(stored('state.json')).toMatchObject({ held: [], suspects, lessons, refused, linkVerdicts });
  });

  test('what the release changed is undone', async () => {
    const { command, notes } = waitingState();
    for (const run of ['4', '3', '1']) expect((await command('undo', [run])).problems).toEqual([]);
    expect(notes()).toMatchObject({
      'staging.md': 'Staging runs Postgres 15.\n',
      'shipping.md': 'Deploys go out from main branch.\n\nRollbacks take ten minutes.\n',
      'freeze.md': expect.stringContaining('winter freeze'),
    });
    expect([notes()['hub-queue.md'], notes()['ledger-lock.md']]).toEqual([undefined, undefined]);
  });

  test('a run collects its batch and counts it once, and sends none of it again', async () => {
    const shop = waitingState();
    const server = await serverWithBatch(shop);
    expect(await shop.command('run', [], server.env)).toMatchObject({ complete: true, spend: { cost: 0.04 } });
    await server.expectCollected();
  });
});

test('the changes that a release held can be rejected, taken back, accepted and held again', async () => {
  const { command, heldIds, notes } = waitingState();
  const [before, held] = [notes(), await heldIds()];
  for (const decision of ['--reject-all', '--accept-all']) {
    expect((await command('review', [decision])).problems).toEqual([]);
    expect(await heldIds()).toEqual({});
    expect((await command('undo')).problems).toEqual([]);
    expect([notes(), await heldIds()]).toEqual([before, held]);
  }
});
