import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { searchNotes } from '../../src/console/note-search.ts';
import { field } from '../../src/memory/header.ts';
import { entriesByNote } from '../../src/memory/index/entries.ts';
import { withoutMarkup } from '../../src/report/html/prose.ts';
import { readFolder } from '../../src/store/read-folder.ts';
import { clip } from '../../src/text/wording.ts';

const MEMORIES = fileURLToPath(new URL('../../../shared/corpus/memory', import.meta.url));

test.each(readdirSync(MEMORIES))('in the console, each note of %s is found by its titles', async (name) => {
  const { folder } = readFolder(join(MEMORIES, name));
  const notes = folder.notes.map(({ path, summary }) => ({ path, description: clip(summary, 200) }));
  const entries = entriesByNote(folder);
  const missed = [];
  for (const { path, title, header } of folder.notes) {
    const labels = (entries.get(path) ?? []).map(({ link }) => link.label);
    for (const typed of new Set([path, title, field(header, 'name'), ...labels].filter(Boolean))) {
      const first = (await searchNotes(folder, notes, typed)).slice(0, 3);
      if (!first.some((note) => note.path === path)) missed.push([path, typed]);
    }
  }
  expect(missed).toEqual([]);
  expect(notes.map(({ description }) => withoutMarkup(description)).filter((text) => /\[\[|\]\(/.test(text))).toEqual(
    [],
  );
});
