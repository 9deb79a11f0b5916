import { expect, test } from 'vitest';
import { citations } from '../../src/verify/citations.ts';

const RESULT = {
  id: 'a',
  kind: 'result',
  speaker: 'tool',
  text: 'Port 8081 is open',
  call: 'Bash nmap staging',
  file: 'log',
  line: 1,
  session: 's',
};
const speakerOf = (quote) => citations([RESULT], [{ quote, turn: 1 }])[0].found.speaker;

test("a quote from the call that a result answers is the agent's word", () => {
  expect(speakerOf('8081 is open')).toBe('tool');
  expect(speakerOf('nmap staging')).toBe('agent');
  expect(() => speakerOf('nmap production')).toThrow('is not in turn 1');
});
