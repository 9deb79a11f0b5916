import { execFile } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createRecorder, dream } from '../../src/index.ts';
import { built } from '../support/cli.ts';
import { modelServer } from '../support/model-server.ts';
import { scripted } from '../support/scripted-model.ts';
import { ownMemory } from './own-memory.ts';

const [PROCESSES, WRITERS, ROUNDS] = [4, 5, 2];
const writeScript = () => `
  import { createMemoryTool } from '${pathToFileURL(built('src/index.js'))}';
  const [memory, state, own] = process.argv.slice(1);
  await Promise.all(Array.from({ length: ${WRITERS} }, async (_, writer) => {
    const { run } = createMemoryTool(memory, { state });
    for (let round = 0; round < ${ROUNDS}; round++) {
      const id = ['w', own, writer, round].join('-');
      await run({ command: 'create', path: '/memories/' + id + '.md', file_text: 'About ' + id + '.\\n' });
      await run({ command: 'insert', path: '/memories/MEMORY.md', insert_line: 1, insert_text: 'Seen ' + id + '.' });
      await run({ command: 'str_replace', path: '/memories/staging.md', old_str: 'End.', new_str: id + '\\nEnd.' });
    }
  }));`;

test('twenty writers in four processes, beside dreams, lose no write', async () => {
  const { memory, options, files } = ownMemory({
    'MEMORY.md': '# Memory\n\n- [Staging](staging.md)\n',
    'staging.md': 'Staging runs Postgres 15.\n\nEnd.\n',
  });
  const quote = 'We upgraded staging to Postgres 17';
  const edits = [{ old: 'Postgres 15', new: 'Postgres 17' }];
  const server = await modelServer(scripted({ corrections: [{ note: 'staging.md', quote, edits }] }));
  for (const [name, value] of Object.entries(server.env)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  await createRecorder(memory, 'c1', options).record([{ role: 'user', content: `${quote}.` }]);

  let isWriting = true;
  const writers = Promise.allSettled(
    Array.from({ length: PROCESSES }, (_, own) =>
      promisify(execFile)(process.execPath, [
        '--input-type=module',
        '-e',
        writeScript(),
        memory,
        options.state,
        `${own}`,
      ]),
    ),
  ).finally(() => {
    isWriting = false;
  });
  const night = () => dream(memory, { ...options, maxCost: 100 });
  do await night();
  while (isWriting);
  expect((await writers).filter(({ status }) => status === 'rejected')).toEqual([]);
  await night();

  const after = files();
  const ids = Object.keys(after).flatMap((path) => /^w-[\d-]+/.exec(path) ?? []);
  expect(ids).toHaveLength(PROCESSES * WRITERS * ROUNDS);
  for (const id of ids) {
    expect(after[`${id}.md`]).toBe(`About ${id}.\n`);
    expect(after['MEMORY.md'].split(`Seen ${id}.`)).toHaveLength(2);
    // A backlog of new notes is listed on a page that the index links to.
    expect(after['MEMORY.md'] + (after['MEMORY-notes.md'] ?? '')).toContain(`(${id}.md)`);
    expect(after['staging.md'].split(`${id}\n`)).toHaveLength(2);
  }
  expect(after['staging.md']).toContain('Postgres 17');
});
