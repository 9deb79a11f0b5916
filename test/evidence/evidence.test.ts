import { expect, test } from 'vitest';
import { trustOf } from '../../src/evidence/evidence.ts';
import { quoteFrom } from '../../src/evidence/quotes.ts';

test.each([
  [{ speaker: 'human' }, 'human'],
  [{ speaker: 'tool' }, 'observed'],
  [{ speaker: 'agent' }, 'agent'],
  [{ speaker: 'tool', fetched: true }, 'untrusted'],
  [{ speaker: 'human', source: 'of a later version' }, 'untrusted'],
])('%j and a quote from it have the trust %s', (origin, trust) => {
  const evidence = { id: '1', kind: 'speech', text: 'Staging runs Postgres 17.', ...origin };
  expect([trustOf(evidence), trustOf(quoteFrom(evidence, 'Postgres 17'))]).toEqual([trust, trust]);
});
