import { expect, test } from 'vitest';
import { citedIn, sourceComment } from '../../src/evidence/source-comment.ts';

const [A, B] = ['a7b837af-21c3-4a23-9dfc-6fd4bb000aad', 'chat with --> Ann'];
const PLACES = [3, 9, 3].map((line) => ({ session: A, line })).concat({ session: B, line: 4 });

test('a session is named once, and briefly', () => {
  expect(sourceComment(PLACES)).toBe('<!-- from a7b837af:3,9, chat-with-Ann:4 -->');
});

test.each([sourceComment(PLACES), `<!-- from ${A}:3, ${A}:9, chat-with-Ann:4 -->`])('%s cites its turns', (comment) => {
  const isCited = citedIn(`A lesson.\r\n\r\n${comment}\r\n`);
  expect([...PLACES, { session: A, line: 4 }].map(isCited)).toEqual([true, true, true, true, false]);
});
