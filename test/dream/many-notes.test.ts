import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempNamespace } from '../support/namespace.ts';
import { HUMAN_SAYS, metered, roomFor, UPGRADE } from './shop.ts';

function services(count, description) {
  const note = (i) =>
    `---\ndescription: ${description(i)}\n---\nTeam t${i} owns s${i}, on host h${i}. ${`Also a${i}. `.repeat(25)}\n`;
  const notes = Array.from({ length: count }, (_, i) => [`service-${i}.md`, note(i)]);
  return { ...Object.fromEntries(notes), 'staging.md': 'Staging runs Postgres 15.\n' };
}

/** The paths that the requests with this prompt were about. */
function asked(requests, prompt, pattern) {
  return requests.flatMap((request) =>
    request.prompt === prompt ? Array.from(request.text.matchAll(pattern), ([, path]) => path) : [],
  );
}

test('capped dreams over a memory that grows each day finish, and pay for no note twice', async () => {
  const shop = tempNamespace(
    services(700, (i) => `About s${i}`),
    HUMAN_SAYS,
  );
  const requests = [];
  let run = { complete: false, after: { notes: 0 }, requests: [] };
  for (let day = 1; day <= 10 && !run.complete; day++) {
    shop.write({ [`added-${day}.md`]: `Day d${day} brought b${day}.\n` });
    if (day === 2) renameSync(join(shop.memory, 'service-1.md'), join(shop.memory, 'renamed.md'));
    run = await shop.dream(metered(UPGRADE), roomFor(day === 1 ? 5 : 10));
    requests.push(...run.requests);
  }
  expect(run).toMatchObject({ complete: true, after: { unchecked: 0 } });
  const compared = asked(requests, 'nominate', /\* (\S+): /g);
  const read = asked(requests, 'entries', /<note id="(.*?)"/g);
  expect(compared).toHaveLength(run.after.notes);
  expect(read).toHaveLength(700);
  expect([new Set(compared).size, new Set(read).size]).toEqual([compared.length, read.length]);
}, 120_000);

test('when the notes take several screening requests, a cap that covers only some of them pays for none', async () => {
  const shop = tempNamespace(
    services(340, (i) => `About s${i}: ${'the long story '.repeat(60)}`),
    HUMAN_SAYS,
  );
  const leastAfter = async (maxCost) => {
    const { prompts, halt, after } = await shop.dream(UPGRADE, { maxCost });
    expect([prompts.includes('screen'), after.unchecked]).toEqual([false, 341]);
    return Number(/running again will not help.* at least \$(\d\.\d\d)\.$/.exec(halt.message)[1]);
  };
  const least = await leastAfter(0.01);
  await leastAfter(least - 0.02);
  const { prompts, after } = await shop.dream(UPGRADE, { maxCost: least });
  expect(prompts.filter((prompt) => prompt === 'screen').length).toBeGreaterThan(1);
  expect(after).toMatchObject({ notes: 341, unchecked: 0 });
}, 120_000);
