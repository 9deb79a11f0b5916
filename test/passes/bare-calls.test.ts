import { expect, test } from 'vitest';
import { withoutBareCalls } from '../../src/passes/screen/bare-calls.ts';

const call = (text) => ({ kind: 'call', speaker: 'agent', file: 'a', text });
const result = (of, text) => ({ kind: 'result', speaker: 'tool', file: 'a', call: of, text });
const human = (text) => ({ kind: 'speech', speaker: 'human', file: 'a', text });
const shown = (...turns) => withoutBareCalls(turns).map(({ text }) => text);

test('a call that only names a file is shown only with its result', () => {
  const turns = [call('Read a.ts'), call('Edit a.ts'), call('Read b.ts'), call('Read a.ts'), result('Read a.ts', '1')];
  expect(shown(...turns)).toEqual(['Read a.ts', '1']);
});

test('a command without a result is shown once after each human turn', () => {
  const make = () => call('Bash make');
  expect(shown(make(), make(), human('Again'), make(), make())).toEqual(['Bash make', 'Again', 'Bash make']);
});
