import { describe, expect, it } from 'vitest';
import { dream } from '../../../src/actions/dream.ts';
import { undo } from '../../../src/actions/undo.ts';
import { SAMPLE_REPLIES } from '../../../src/dream/sample.ts';
import { readResultFiles } from '../../../src/model/batch-files.ts';
import { DEFAULT_SETTINGS } from '../../../src/namespace/settings.ts';
import { shippedFile } from '../../../src/package.ts';
import { Store } from '../../../src/store/store.ts';
import { readFiles } from '../../support/files.ts';
import { opened } from '../../support/namespace.ts';
import { sampleCopy } from '../../support/sample.ts';
import { MOUNT } from '../../support/store-server.ts';
import { said, tempHosted } from './hosted.ts';

const NOTES = readFiles(shippedFile('fixtures', 'sample', 'memory'));
const LOGS = readFiles(shippedFile('fixtures', 'sample', 'transcripts'));
const REPLAY = { modelAccess: { kind: 'none' }, replies: (await readResultFiles([SAMPLE_REPLIES])).replies };

function eventsOf(log) {
  const records = log
    .replaceAll(/\/[\w./-]*\/projects\/[\w-]+\/memory/g, MOUNT)
    .trim()
    .split('\n')
    .map(JSON.parse);
  return records.flatMap(({ message, attachment, timestamp, isMeta }) => {
    if (attachment?.prompt) return { ...said(attachment.prompt), processed_at: timestamp };
    const content = (!isMeta && message?.content) || [];
    return (typeof content === 'string' ? [{ type: 'text', text: content }] : content).map((block) => {
      const { type, id, name, input, tool_use_id, is_error } = block;
      const event = {
        text: said(block.text, message.role === 'user' ? 'user.message' : 'agent.message'),
        tool_use: { type: 'agent.tool_use', id, name, input },
        tool_result: { ...said(block.content, 'agent.tool_result'), tool_use_id, is_error },
      }[type] ?? { type: 'agent.thinking' };
      return { ...event, processed_at: timestamp };
    });
  });
}

async function hostedSample() {
  const hosted = await tempHosted(NOTES);
  for (const [name, log] of Object.entries(LOGS)) hosted.server.say(`sesn_${name.slice(0, 8)}`, eventsOf(log));
  return hosted;
}

/** A new note names the sessions and lines that it is from, and those differ. */
const unsourced = (notes) =>
  Object.fromEntries(Object.entries(notes).map(([path, text]) => [path, text.replace(/<!-- from .* -->/, '')]));

/** The reading of the index is shown those names too, so its stored reply does not match. */
const UNREAD_INDEX = { rule: 'entries-due' };

let ending = null;
async function asInFolder() {
  if (ending) return ending;
  const dir = sampleCopy();
  const namespace = { name: 'sample', memory: `${dir}/memory`, transcripts: [`${dir}/transcripts`] };
  await dream(opened({ namespace, store: new Store(namespace.memory, `${dir}/state`) }), {
    settings: DEFAULT_SETTINGS,
    ...REPLAY,
  });
  ending = unsourced(readFiles(namespace.memory));
  return ending;
}

describe('the sample as a hosted store', () => {
  it('ends as it does in a folder, with a precondition on every write, and as it began after an undo', async () => {
    const { server, dream, open } = await hostedSample();
    expect(await dream(REPLAY)).toMatchObject({ id: 1, complete: true, problems: [UNREAD_INDEX] });
    expect(unsourced(server.notes())).toEqual(await asInFolder());
    expect(server.notes()).not.toEqual(NOTES);

    await undo(open());
    expect(server.notes()).toEqual(NOTES);
    for (const { route, body, query } of server.writes().filter(({ route }) => route !== 'POST /memories'))
      expect(body.precondition?.content_sha256 ?? query.expected_content_sha256, route).toMatch(/^[\da-f]{64}$/);
  });

  it.each(['before', 'after'])('ends the same when it is cut off %s any write', { timeout: 180_000 }, async (when) => {
    const expected = await asInFolder();
    const changed = Object.keys({ ...NOTES, ...expected }).filter((path) => NOTES[path] !== expected[path]);
    expect(changed.length).toBeGreaterThan(3);
    for (let n = 1; n <= changed.length; n++) {
      const { server, store, dream } = await hostedSample();
      server.hooks[when] = () => (server.writes().length >= n ? 403 : undefined);
      await expect(dream(REPLAY)).rejects.toThrow('the next one finishes it');
      const cut = unsourced(server.notes());
      for (const path of changed) expect([NOTES[path], expected[path]]).toContain(cut[path]);
      if (changed.some((path) => NOTES[path] && !cut[path]))
        expect(changed.filter((path) => expected[path] && cut[path] !== expected[path])).toEqual([]);

      server.hooks[when] = undefined;
      await dream(REPLAY);
      expect(unsourced(server.notes())).toEqual(expected);
      expect(store().run(1).changes.length).toBeGreaterThan(0);
    }
  });

  it('ends the same, but for the agent’s edit, when the agent writes the index first', async () => {
    const { server, store, dream, onWrite } = await hostedSample();
    const retitled = (index) => index.replace('# Lanternfall memory', '# Lanternfall record');
    onWrite(
      ({ note }) => note === 'MEMORY.md',
      () => server.write('MEMORY.md', retitled(NOTES['MEMORY.md'])),
    );
    const run = await dream(REPLAY);

    const { 'MEMORY.md': index, ...notes } = await asInFolder();
    expect(unsourced(server.notes())).toEqual({ ...notes, 'MEMORY.md': retitled(index) });
    expect(run.problems).toMatchObject([UNREAD_INDEX, { rule: 'store-conflict', file: 'MEMORY.md' }]);
    expect(store().run(1).problems).toEqual(run.problems);
    expect(server.requests.filter(({ status }) => status === 409)).toHaveLength(1);
  });
});
