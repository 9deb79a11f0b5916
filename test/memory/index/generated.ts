import fc from 'fast-check';
import { noteWith } from '../../support/folder.ts';

const WORDS = [
  'deploy',
  'the `cache`',
  '**never**',
  'port 4443',
  '本番環境の設定',
  '🚀👩‍👩‍👧',
  'café;',
  '(old)',
  'a|b',
  '#88',
];
const words = (maxLength) =>
  fc.array(fc.constantFrom(...WORDS), { minLength: 1, maxLength }).map((all) => all.join(' '));
const prose = fc.oneof(
  { weight: 30, arbitrary: words(6) },
  { weight: 6, arbitrary: words(6).map((text) => `${text} `.repeat(12).trim()) },
  { weight: 1, arbitrary: fc.tuple(words(6), fc.nat(600)).map(([text, n]) => `${text} `.repeat(n + 1).trim()) },
);

const entry = ({ id, text, note }) => `- [${id}](${note()}.md) — ${text}`;
const SHAPES = [
  entry,
  entry,
  entry,
  (part) =>
    Array.from({ length: part.size }, (_, i) => entry({ ...part, id: `${part.id}.${i}`, text: 'hook' })).join('\n'),
  ({ id, text, note }) => `* [[${note()}|${id}]]: ${text}`,
  ({ id, text, note }) => `1. **[${id}](${note()}.md)** ${text}\n   goes on ${id}`,
  ({ id, text, note }) => `- [${id}](${note()}.md), [[${note()}]] and [site](https://example.com) ${text}`,
  ({ id, text, note }) => `- Group ${id}\n  - [${id}](${note()}.md) — ${text}\n    - deep ${id} [[${note()}]]`,
  ({ id, text, note }) => `- [${id}][ref-${id}] — ${text}\n\n[ref-${id}]: ${note()}.md\n`,
  ({ id, text }) => `- Fact ${id}: ${text}`,
  ({ id, text, note }) => `\nProse ${id} ${text}\nwith [[${note()}]] in ${id}.\n`,
  ({ id }) => `\n## Section ${id}\n`,
  ({ id }) => `### Topic ${id}`,
  ({ id }) => `\nUnderlined ${id}\n---\n`,
  ({ id, text }) => `\n> Quote ${id} ${text}\n`,
  ({ id, text, note }) => `\n| ${id} | Why |\n|---|---|\n| [[${note()}\\|${id}]] | ${text} |\n| row ${id} | b |\n`,
  ({ id, size }) => `\n\`\`\`sh\n# comment ${id}\n\n${`[[ -f ${id} ]] && cat [[nowhere]]\n`.repeat(size * 3)}\`\`\``,
  ({ id, note }) => `<!-- hidden ${id}\n- [${id}](${note()}.md)\n-->`,
  () => '\n\n',
];

const fewOrMany = (item, most) =>
  fc.oneof(...[5, most, most].map((maxLength) => fc.array(item, { minLength: 1, maxLength, size: 'max' })));
const part = fc.record({ shape: fc.constantFrom(...SHAPES), text: prose, size: fc.integer({ min: 1, max: 30 }) });
const kind = fc.constantFrom(
  ...Array(12).fill({ type: 'project' }),
  { type: 'feedback' },
  { type: 'user' },
  { pinned: true },
);

/** A folder with no broken link and no duplicate, whose index has all that real ones have. Each part has a unique id. */
export const memories = fc
  .record({
    notes: fewOrMany(fc.tuple(kind, words(8)), 300),
    parts: fewOrMany(part, 120),
    opening: fc.constantFrom('# Memory\n\n', '', '\ufeff# Memory\n', '\ufeff', '---\nname: index\n---\n# Memory\n'),
    ending: fc.constantFrom('\n', '\n', '', '\n\n```\nnever closed', '\n\n<!-- never closed\n'),
    eol: fc.constantFrom('\n', '\r\n'),
  })
  .map(({ notes, parts, opening, ending, eol }) => {
    let used = 0;
    const note = () => `note-${used++ % notes.length}`;
    const lines = parts.map(({ shape, ...rest }, i) => shape({ ...rest, id: `p${i}q`, note }));
    return Object.fromEntries([
      ['MEMORY.md', (opening + lines.join('\n') + ending).replaceAll('\n', eol)],
      ...notes.map(([fields, description], i) => [`note-${i}.md`, noteWith({ description, ...fields }, `Fact ${i}.`)]),
    ]);
  });
