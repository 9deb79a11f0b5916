import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { dream } from '../../src/actions/dream.ts';
import { review } from '../../src/actions/review.ts';
import { staleness } from '../../src/actions/staleness.ts';
import { undo } from '../../src/actions/undo.ts';
import { DEFAULT_SETTINGS } from '../../src/namespace/settings.ts';
import { shippedFile } from '../../src/package.ts';
import { Store } from '../../src/store/store.ts';
import { readFiles, tempDir, writeFiles } from '../support/files.ts';
import { opened } from '../support/namespace.ts';

/** What a user of state format 1 has on disk: a dream, a review, an undo and a pause. The fixture never changes. */
function asStored() {
  const fixture = (part) => readFiles(shippedFile('fixtures', 'state-format-1', part));
  const root = tempDir();
  const [memory, transcripts] = ['memory', 'transcripts'].map((part) => join(root, part));
  const store = new Store(memory, join(root, 'state'));
  const state = Object.entries(fixture('state')).map(([path, text]) => [path, text.replaceAll('/srv/sample', root)]);
  writeFiles(memory, fixture('memory'));
  writeFiles(transcripts, fixture('transcripts'));
  writeFiles(store.dir, Object.fromEntries(state));
  return { store, namespace: { name: 'sample', memory, transcripts: [transcripts] }, notes: () => readFiles(memory) };
}

test("a memory's state is looked for where it was left", () => {
  expect(basename(new Store('/srv/sample/memory', '/state').dir)).toBe('sample-memory-8eaaf2c821f69747');
});

test('its runs, ledger and records open whole', async () => {
  const { store, namespace } = asStored();
  const runs = Array.from(store.runs(), ({ kind, changes }) => `${kind} ${changes.length}`);
  expect(runs).toEqual(['undo 1', 'review 1', 'dream 7']);
  const { notes, held, transcripts } = await staleness(opened({ namespace, store }));
  expect(notes.find(({ path }) => path === 'route-to-town.md')).toMatchObject({ reads: 3, contradictions: 1 });
  expect([held.length, transcripts.waiting]).toEqual([1, 0]);
  const [{ context, turn }] = held[0].evidence;
  expect(context.length).toBeGreaterThan(1);
  expect(context.map((each) => each.turn)).toContain(turn);
  expect(store.lastAttempt().result).toBe('done');
  expect(store.summary.read().notes).toBe(14);
  expect(store.consent.isPaused({})).toBe(false);
});

test('its held change can be accepted, and its changes undone', async () => {
  const { store, namespace, notes } = asStored();
  await review(opened({ namespace, store }), { accept: [store.state().held[0].change.id] });
  expect(notes()['play-command.md']).toContain('loads the newest save');
  expect((await undo(opened({ namespace, store }), '1.2')).problems).toEqual([]);
  expect(notes()['route-to-town.md']).toContain('keep walking east');
});

test('a dream goes on from its cursors, and leaves alone what was undone', async () => {
  const { store, namespace, notes } = asStored();
  const before = notes();
  const { run } = await dream(opened({ namespace, store }), {
    settings: DEFAULT_SETTINGS,
    modelAccess: { kind: 'none' },
  });
  expect(run.after.transcripts.waiting).toBe(0);
  expect(notes()).toEqual(before);
});
