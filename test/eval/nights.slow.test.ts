import { expect, test } from 'vitest';
import { evaluate } from '../../eval/evaluate.ts';
import { dialogueOf } from '../../eval/logs.ts';
import { large } from '../../eval/suites/large.ts';
import { messageSchema, toReply } from '../../src/model/reply.ts';
import { tempDir } from '../support/files.ts';
import { describeRequest, toMessage } from '../support/model-server.ts';
import { scripted } from '../support/scripted-model.ts';

const everywhere = (old, now) => ['body', 'description', 'index'].map((part) => ({ part, old, new: now }));
const corrections = [
  { note: 'project_pet-fare.md', quote: 'The pet fare went up to 18 euros today', edits: everywhere('12', '18') },
  { note: 'project_pet-fare.md', quote: 'the board cut the pet fare to 16 euros', edits: everywhere('18', '16') },
  {
    note: 'project_intern.md',
    quote: 'Saskia signed as a permanent engineer',
    edits: everywhere('is our intern', 'is a permanent engineer'),
    basis: 'implied',
  },
  { note: 'project_bicycle-fare.md', quote: 'Nordlink charges 9 euros for a bicycle', edits: everywhere('6', '9') },
];

/** The part of `large` that the script is about, over the same five nights. */
function excerpt() {
  const [whole] = large('dev');
  const kept = [...corrections.map(({ note }) => note), 'project_seat-hold.md'];
  const lines = whole.files['MEMORY.md'].split(/^/m).filter((line) => kept.some((note) => line.includes(note)));
  return {
    ...whole,
    files: { 'MEMORY.md': lines.join(''), ...Object.fromEntries(kept.map((note) => [note, whole.files[note]])) },
    sessions: whole.sessions.filter((each) => corrections.some(({ quote }) => dialogueOf(each).includes(quote))),
    stale: whole.stale.filter(({ note }) => kept.includes(note)),
    sound: whole.sound.filter((note) => kept.includes(note)),
  };
}

const answering =
  (script) =>
  async ({ params }) =>
    toReply(messageSchema.parse(toMessage(params, scripted(script)(describeRequest(params)))));

test('each night sees only its own sessions, and the last memory is scored with no baseline', async () => {
  const [suites, dir] = [new Map([['large', [excerpt()]]]), tempDir()];
  const [first] = await evaluate(suites, async () => undefined, dir);
  expect(JSON.stringify(first.waiting)).toContain(corrections[0].quote);
  expect(JSON.stringify(first.waiting)).not.toContain(corrections[1].quote);

  const results = await evaluate(suites, answering({ corrections }), dir);
  expect(results.map(({ system }) => system)).toEqual(['memdream']);
  expect(results[0].counts).toMatchObject({
    'outright: corrected': 1,
    'outright: missed': 1,
    'implied: held': 1,
    'true notes: changed': 1,
  });

  // The rounds that the folder now caches change no result, whether the replies are the same or not.
  expect(await evaluate(suites, answering({ corrections }), dir)).toEqual(results);
  const idle = await evaluate(suites, answering({}), dir);
  expect(idle).toEqual(await evaluate(suites, answering({}), tempDir()));
  expect(idle[0].counts).toMatchObject({ 'outright: missed': 2, 'implied: missed': 1, 'true notes: changed': 0 });
});
