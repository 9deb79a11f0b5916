import { describe, expect, test } from 'vitest';
import { Note } from '../../src/memory/note.ts';
import { withoutEpisode } from '../../src/privacy/episodes.ts';
import { splice } from '../../src/text/spans.ts';

const section = (name, body = `It was ${name}.`) => `## ${name}\n\n${body}\n\nFrom: days/${name}\n\n`;
const [TITLE, RAIN, SUN] = ['# Days\n\n', section('rain'), section('sun')];
const FOLDED = ['days/rain.md', 'days/vet.md', 'days/sun.md'];

describe.each(['\n', '\r\n'])('with the line ending %j', (ending) => {
  const expectLeft = (before, after, sources = FOLDED) => {
    const text = (TITLE + before).replaceAll('\n', ending);
    const splices = withoutEpisode(new Note('days.md', text), 'days/vet.md', {
      sources,
      text: 'It was vet.\nPip bit.',
    });
    expect(splice(text, splices)).toBe((TITLE + after).replaceAll('\n', ending));
  };

  test.each([
    'Run:\n\n```sh\n## comment\nfeed pip\n```',
    '~~~\n## comment\n```\nFrom: days/rain\n~~~',
    '````md\n```\n## comment\n```\n````',
    '- Step:\n\n  ```\n  ## comment\n  ```',
    'Run:\n\n    ## comment\n    From: days/sun',
    'She wrote:\n\nFrom: the vet\n\nCome at noon.',
    '<!--\n## comment\n-->',
    '> ## Quoted\n\nText',
  ])('a section with %j goes whole, and stays whole if it is another’s', (body) => {
    for (const sources of [FOLDED, []]) {
      expectLeft(RAIN + section('vet', body) + SUN, RAIN + SUN, sources);
      expectLeft(section('snow', body) + section('vet'), section('snow', body), sources);
    }
  });

  test.each(['```\nFrom: days/vet\n```', 'From: days/vet\n\nis how it began.', '```\nnever closed'])(
    'the section before it keeps %j',
    (body) => expectLeft(section('rain', body) + section('vet', '```sh\nls\n```') + SUN, section('rain', body) + SUN),
  );

  test.each([
    ['its fence is open', section('vet', '```\nfeed pip'), ''],
    ['a line was added after it', `${section('vet')}From: Bob, with love\n\n`, 'From: Bob, with love\n\n'],
    ['a section was added before it', `## Mine\n\nKeep.\n\n${section('vet')}`, '## Mine\n\nKeep.\n\n'],
    ['its heading was removed', 'It was vet.\n\nFrom: days/vet\n\n', ''],
    ['its source line was removed', '## Vet\n\nIt was vet.\n\n', ''],
    ['it was split by a heading', section('vet', 'It was vet.\n\n## Later\n\nPip bit.'), ''],
  ])('it goes when %s', (_, edited, left) => expectLeft(RAIN + edited + SUN, RAIN + left + SUN));
});
