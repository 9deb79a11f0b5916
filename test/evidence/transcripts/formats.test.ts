import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { groupBy } from '../../../src/text/lists.ts';
import { correction, expectAtRest } from '../../dream/shop.ts';
import { readFiles, tempDir, writeFiles } from '../../support/files.ts';
import { agent, human, midTurn, session, tool } from '../../support/logs.ts';
import { indexed, tempNamespace } from '../../support/namespace.ts';
import { sampleCopy } from '../../support/sample.ts';
import { read, readInSteps, readLog } from './read.ts';
import { conversation, WRITERS } from './writers.ts';

const NEW_SLOT = {
  corrections: [correction('save-slot.md', 'save the game in slot 3', 'in slot 2. Never', 'in slot 3. Never')],
};

describe.each(Object.entries(WRITERS))('%s', (_, write) => {
  test("the sample's conversation leads to the same correction", async () => {
    const sample = sampleCopy();
    const notes = indexed({ 'save-slot.md': readFiles(join(sample, 'memory'))['save-slot.md'] });
    const speech = (await read(sample)).turns.filter(({ kind }) => kind === 'speech');
    const [original, other] = [tempNamespace(notes), tempNamespace(notes)];
    writeFiles(original.logs, readFiles(join(sample, 'transcripts')));
    writeFiles(
      other.logs,
      write(
        Array.from(
          groupBy(speech, ({ session }) => session),
          ([id, turns]) => ({ id, turns }),
        ),
      ),
    );

    const essence = ({ speaker, text, time, session }) => ({ speaker, text, time, session });
    expect((await read(other.logs)).turns.map(essence)).toEqual(speech.map(essence));
    await original.dream(NEW_SLOT);
    expect(await other.dream(NEW_SLOT)).toMatchObject({ complete: true, problems: [], held: [] });
    expect(other.notes()['save-slot.md']).toContain('in slot 3. Never');
    expect(other.notes()).toEqual(original.notes());
    await expectAtRest(other, NEW_SLOT);
  });

  test('stopping after each window gives the same turns, and a log that has grown only the new ones', async () => {
    const texts = Array.from({ length: 30 }, (_, i) => `${i % 4} ${'wörd '.repeat(1500)}end`);
    const dir = tempDir(write([conversation('a', ...texts)]));
    const { turns, windows, cursors, coverage } = await read(dir);
    expect([turns.length, windows.length, coverage.waiting]).toEqual([30, 3, 0]);
    expect(await readInSteps(dir)).toEqual(turns);
    writeFiles(dir, write([conversation('a', ...texts, 'More')]));
    expect((await read(dir, cursors)).said).toEqual(['human: More']);
  });
});

describe('a type or role in other letter case is read', () => {
  const shouted = (log) => log.replace(/(?<="(?:type|role|sender|content_type)":")\w+/g, (word) => word.toUpperCase());

  test.each(['Codex', 'newer Codex', 'pi', 'OpenAI', 'claude.ai', 'ChatGPT'])('in %s', async (format) => {
    const [[name, log]] = Object.entries(WRITERS[format]([conversation('a', 'Hi', 'Ho')]));
    expect((await readLog(shouted(log), name)).said).toEqual(['human: Hi', 'agent: Ho']);
  });

  test('in Claude Code', async () => {
    const log = session('s', human('Hi'), tool('Bash', { command: 'ls' }, 'a.ts'), midTurn('Stop'), agent('Ho'));
    const { said } = await readLog(shouted(log));
    expect(said).toEqual(['human: Hi', 'agent: Bash ls', 'tool: a.ts', 'human: Stop', 'agent: Ho']);
  });
});
