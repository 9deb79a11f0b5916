import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readConfigFile } from '../../src/config/file.ts';
import { MemdreamError } from '../../src/errors.ts';
import { jsonArray } from '../../src/evidence/transcripts/json-array.ts';
import { memoryActions } from '../../src/evidence/transcripts/memory-access.ts';
import { jsonLines } from '../../src/evidence/transcripts/records.ts';
import { parseTime } from '../../src/evidence/transcripts/time.ts';
import { blocksOf } from '../../src/memory/blocks.ts';
import { applyEdit, invert, replacements } from '../../src/memory/edits.ts';
import { encodeLike, field, readHeader, valueSpan } from '../../src/memory/header.ts';
import { entriesOf } from '../../src/memory/index/entries.ts';
import { newEntry } from '../../src/memory/index/new-entry.ts';
import { readdress } from '../../src/memory/links.ts';
import { Note } from '../../src/memory/note.ts';
import { bodyWithout, statementsOf } from '../../src/memory/statements.ts';
import { readResultFiles } from '../../src/model/batch-files.ts';
import { redact } from '../../src/model/redact.ts';
import { REDACTED } from '../../src/text/redaction-mark.ts';
import { splice, textOf } from '../../src/text/spans.ts';
import { read } from '../evidence/transcripts/read.ts';
import { tempDir } from '../support/files.ts';
import { filesOf, folderOf, tidy, undo } from '../support/folder.ts';
import { LONG, SEED } from './size.ts';

const START = { offset: 0, lines: 0 };

function fuzz(name, inputs, holds) {
  test(name, { timeout: 1_800_000 }, () => {
    const file = join(tempDir(), 'log.jsonl');
    const saved = (content) => writeFileSync(file, content) ?? file;
    const property = fc.asyncProperty(
      ...inputs,
      async (...values) => void (await holds(...values.slice(0, inputs.length), saved)),
    );
    return fc.assert(property, { seed: SEED, numRuns: LONG ? 2000 : 100 });
  });
}

/** Text of a syntax's own pieces, given with `¦` between them, in any order and with any character among them. */
function soup(pieces) {
  const piece = fc.oneof(
    { weight: 12, arbitrary: fc.constantFrom(...pieces.split('¦')) },
    { weight: 4, arbitrary: fc.constantFrom(' ', '\n', '\r\n', '\t') },
    fc.string({ unit: 'binary', maxLength: 2 }),
  );
  return fc.array(piece, { maxLength: 40, size: 'max' }).map((parts) => parts.join(''));
}

const YAML =
  'name: ¦description: ¦metadata:¦\n  type: ¦aliases: ¦__proto__: ¦[¦]¦{¦}¦"¦\'¦: ¦ #¦|¦>¦&a ¦*a¦<<: ¦- ¦!!¦? ¦a¦\n';
const MARKDOWN =
  '\n- ¦\n  - ¦\n1. ¦\n# ¦\n## ¦\n\n¦> ¦`¦\n```\n¦<!--¦-->¦|¦\n|-|-|\n¦\n---\n¦[¦]¦(¦)¦[[¦]]¦\\¦%¦#¦**¦[[deploy]]¦[[deploi#A|b]]¦[a](deploy.md)¦[a](gone.md)¦\n[a]: deploy.md\n¦ — ¦It works. ¦🚀';
const noteText = fc
  .tuple(fc.constantFrom('', '\ufeff'), fc.option(soup(YAML), { freq: 2 }), soup(MARKDOWN))
  .map(([bom, fields, body]) => bom + (fields === null ? '' : `---\nname: a\n${fields}\n---\n`) + body);
const note = noteText.map((text) => new Note('note.md', text));

describe('notes', () => {
  fuzz('a header holds only text, and ends at a line end', [note], ({ text, header }) => {
    for (const value of [...header.fields.values()].flat()) expect(value).toBeTypeOf('string');
    expect(text.slice(0, header.end)).toMatch(/^\ufeff?$|\n(?:---|\.\.\.)[ \t]*(?:\r?\n)?$/);
  });

  const oneLine = soup(YAML).map((text) => `a${text.replace(/[\s\p{Cc}]+/gu, ' ')}`.trim());
  fuzz(
    'a new description reads back, and moves no other field',
    [fc.constantFrom('a', '"a"', "'a'", '>\n  a'), oneLine],
    (raw, value) => {
      const text = `---\nname: n\ndescription: ${raw}\ntype: user\n---\nBody.\n`;
      const edited = splice(text, [
        { ...valueSpan(text, readHeader(text), 'description'), text: encodeLike(raw, value) },
      ]);
      expect(['name', 'description', 'type'].map((key) => field(readHeader(edited), key))).toEqual([
        'n',
        value,
        'user',
      ]);
    },
  );

  fuzz('a link given a new address changes no other byte', [note], ({ text, links }) => {
    for (const link of links) {
      const { start, end } = link.address;
      expect(splice(text, [readdress(text, link, 'new')])).toBe(`${text.slice(0, start)}new${text.slice(end)}`);
    }
  });

  fuzz('blocks cover a note exactly', [note], (file) => {
    const pieces = blocksOf(file).map((block) => textOf(file.text, block));
    expect(pieces.join('')).toBe(file.text.replace(/^\ufeff/, ''));
  });

  fuzz('dropping one statement keeps every other', [note, fc.nat()], (file, n) => {
    const statements = statementsOf(file);
    const bounds = statements.flatMap(({ start, end }) => [start, end]);
    expect(bounds).toEqual(bounds.toSorted((a, b) => a - b));
    const rest = bodyWithout(file, statements.splice(n % statements.length, 1));
    for (const statement of statements) {
      const words = textOf(file.text, statement).trim();
      if (/\p{L}/u.test(words)) expect(rest).toContain(words);
    }
  });

  fuzz('an entry lies around its link', [note], (file) => {
    for (const entry of entriesOf(file)) expect(textOf(file.text, entry)).toContain(textOf(file.text, entry.link));
  });

  fuzz('a new entry is one line that leads to its note', [note], (file) => {
    const line = newEntry(file);
    expect(line).not.toMatch(/[\r\n]/);
    expect(entriesOf(new Note('MEMORY.md', line)).map(({ link }) => link.target)).toEqual(['note.md']);
  });

  fuzz(
    'an edit that is found again changes only its span',
    [noteText, fc.nat(), fc.nat(20), soup(MARKDOWN), soup(MARKDOWN)],
    (text, n, length, words, above) => {
      const start = n % (text.length + 1);
      const end = Math.min(text.length, start + length);
      // A line end is found again as one, so no span starts or ends inside it.
      if ([start, end].some((offset) => offset > 0 && text.startsWith('\r\n', offset - 1))) return;
      for (const edit of replacements('', text, [{ start, end, text: words }])) {
        const moved = above + text;
        const result = applyEdit(moved, edit);
        if (!result) continue;
        const { at } = result.landed;
        expect(result.text).toBe(moved.slice(0, at) + words + moved.slice(at + edit.old.length));
        expect(applyEdit(result.text, invert([result.landed])[0]).text).toBe(moved);
      }
    },
  );

  fuzz('repairs settle, and their undo gives back every byte', [noteText, noteText], (index, text) => {
    const files = { 'MEMORY.md': index, 'deploy.md': '# A\n', 'note.md': text };
    const folder = folderOf(files);
    expect(undo(folder, tidy(folder))).toEqual([]);
    expect(filesOf(folder)).toEqual(files);
  });
});

describe('logs', () => {
  const JSON_PIECES = '{¦}¦[¦]¦"¦\\¦,¦:¦"messages":¦null¦1¦{"role":"user","content":"Hi."}¦é';
  const objects = fc.array(fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 2 }), { maxKeys: 3 }));
  const parsed = (value) => JSON.parse(JSON.stringify(value));
  const valuesOf = (records) => [...records].flatMap(({ value }) => value ?? []);

  fuzz('JSONL cut at any byte gives each record once', [objects, fc.nat()], (values, n, saved) => {
    const bytes = Buffer.from(values.map((value) => `${JSON.stringify(value)}\n`).join(''));
    const first = [...jsonLines(saved(bytes), START, n % (bytes.length + 1))];
    const rest = jsonLines(saved(bytes), first.at(-1)?.end ?? START, bytes.length);
    expect(valuesOf([...first, ...rest])).toEqual(parsed(values));
  });

  fuzz(
    'a JSON array cut at any byte gives each record once',
    [objects, fc.nat(), fc.boolean()],
    (values, n, wraps, saved) => {
      const bytes = Buffer.from(JSON.stringify(wraps ? { tags: [{}], messages: values } : values, null, n % 3));
      const first = [...jsonArray(saved(bytes), START, n % (bytes.length + 1))];
      const rest = jsonArray(saved(bytes), first.at(-1)?.end ?? START, bytes.length);
      expect(valuesOf([...first, ...rest])).toEqual(parsed(values));
    },
  );

  fuzz('the records of anything follow one another with no gap', [soup(JSON_PIECES)], (text, saved) => {
    for (const records of [jsonLines, jsonArray]) {
      let offset = 0;
      for (const { bytes, end } of records(saved(text), START, Buffer.byteLength(text))) {
        expect(end.offset).toBe(offset + bytes);
        offset = end.offset;
      }
    }
  });

  const key = fc.constantFrom(
    ...'type role message content text name input id tool_use_id command file_path edits attachment prompt toolUseResult answers timestamp uuid sessionId'.split(
      ' ',
    ),
  );
  const word = fc.constantFrom(
    ...'user assistant text tool_use tool_result attachment memory /memories/a.md'.split(' '),
    null,
    1,
    true,
  );
  const anything = fc.anything({ key, values: [word], maxDepth: 3 });
  const block = fc.record({ type: word, text: anything, name: word, input: anything, content: anything });
  const message = fc.record({ role: word, content: fc.oneof(anything, fc.array(block)) });
  const record = fc.oneof(
    anything,
    message,
    fc.record({ type: word, uuid: word, message, toolUseResult: anything, attachment: anything }),
  );
  fuzz('records of any shape give turns of text', [fc.array(record), fc.boolean()], async (records, claude, saved) => {
    const first = { role: 'user', content: 'Hi.' };
    const lines = [claude ? { type: 'user', uuid: 'a', sessionId: 's', message: first } : first, ...records];
    const { turns } = await read(join(saved(lines.map((line) => `${JSON.stringify(line)}\n`).join('')), '..'));
    for (const { text } of turns) expect(text).toBeTypeOf('string');
  });

  const TIME = '2026¦-¦/¦11¦31¦T¦:¦00¦.¦Z¦+¦PM¦UTC¦Nov¦th¦ at¦1794312000¦2026-11-10¦12:00';
  fuzz('a timestamp gives nothing, or a time that reads back', [soup(TIME), fc.nat(30)], (text, length) => {
    const time = parseTime(text.slice(0, length));
    expect(parseTime(time)).toBe(time);
  });

  const SHELL = 'cd ¦cat ¦mv ¦tee ¦git ¦ && ¦;¦|¦>¦>>¦"¦\'¦\\¦*¦/m¦/m/¦memory/¦/memories/¦a.md¦./¦../';
  fuzz('a shell command names only notes', [soup(SHELL)], (command) => {
    for (const { note: path } of memoryActions('Bash', { command }, '/m') ?? []) expect(path).toMatch(/\.md$/i);
  });
});

const SECRETS =
  'password¦TOKEN¦=¦: ¦"¦\\n¦Bearer ¦://¦@¦postgres¦-----BEGIN PRIVATE KEY-----¦-----END PRIVATE KEY-----¦eyJ¦.¦abcd1234¦\0';
const TOKEN = `ghp_${'a1B2'.repeat(9)}`;
fuzz(
  'redaction removes a token wherever it stands, and only ever removes',
  [soup(SECRETS), soup(SECRETS)],
  async (a, b) => {
    const texts = [a, `${a} ${TOKEN} ${b}`, b];
    for (const [i, redacted] of (await redact(texts)).entries()) {
      expect(redacted).not.toContain(TOKEN);
      const kept = redacted.split(REDACTED).map((part) => part.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'));
      expect(texts[i]).toMatch(new RegExp(`^${kept.join('.*')}$`, 's'));
    }
  },
);

const CONFIG = `${YAML}¦namespaces:¦\n  shop: ¦\n    memory: ¦{ memory: m }¦{id}¦\nschedule:¦\n  cron: ¦\n  tz: ¦\nbudget:¦\n  day: ¦\nttl: ¦\nprice: ¦1¦*`;
fuzz('a config is read, or refused by name', [soup(CONFIG), fc.nat(200)], (text, length, saved) => {
  const path = saved(text.slice(0, length));
  try {
    expect(readConfigFile(path).content).toBeTypeOf('object');
  } catch (error) {
    expect(error).toBeInstanceOf(MemdreamError);
    expect(error.message).toContain(path);
  }
});

const result = fc.record({
  custom_id: fc.string(),
  result: fc.record({
    type: fc.constantFrom('succeeded', 'errored'),
    message: fc.record({
      stop_reason: fc.constantFrom('end_turn', 'max_tokens', null),
      content: fc.array(
        fc.record({ type: fc.constantFrom('text', 'thinking'), text: fc.oneof(fc.json(), fc.jsonValue()) }),
      ),
      usage: fc.dictionary(fc.constantFrom('input_tokens', 'output_tokens'), fc.jsonValue({ maxDepth: 0 })),
    }),
  }),
});
fuzz(
  'a line of a replies file gives a reply or a warning',
  [fc.oneof(result, fc.jsonValue()), fc.nat()],
  async (line, n, saved) => {
    const { replies, warnings } = await readResultFiles([saved(JSON.stringify(line).slice(0, n || 1))]);
    expect(replies.size + warnings.length).toBe(1);
  },
);
