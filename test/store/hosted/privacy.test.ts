import { describe, expect, it } from 'vitest';
import { erase } from '../../../src/actions/erase.ts';
import { forget } from '../../../src/actions/forget.ts';
import { readFiles } from '../../support/files.ts';
import { indexed } from '../../support/namespace.ts';
import { said, tempHosted } from './hosted.ts';

const NOTES = indexed({ 'allergy.md': 'The customer is allergic to walnuts.\n', 'plan.md': 'They pay yearly.\n' });

async function dreamed() {
  const hosted = await tempHosted(NOTES);
  hosted.server.say('sesn_1', [said('Good morning, walnuts aside.')]);
  await hosted.dream();
  return hosted;
}

describe('a hosted store', () => {
  it('forgets a note in the store and in its versions', async () => {
    const { server, open } = await dreamed();
    const { survivors, unfinished } = await forget(open(), 'allergy');
    expect(server.notes()).toEqual(indexed({ 'plan.md': NOTES['plan.md'] }));
    expect(JSON.stringify(server.versions)).not.toMatch(/allerg/);
    expect(survivors[0].what).toContain('sesn_1');
    expect(unfinished).toEqual([]);
  });

  it('is erased, also at the second try, and starts afresh only from what is new', async () => {
    const { server, fleet, namespace, dream, open } = await dreamed();
    server.hooks.before = () => 403;
    expect((await erase(open())).unfinished).toEqual([expect.stringContaining('Erase again')]);
    server.hooks.before = undefined;
    await dream();
    expect(readFiles(namespace.memory)).toEqual({});

    const { survivors, unfinished } = await erase(open());
    expect([server.notes(), unfinished]).toEqual([{}, []]);
    expect(survivors[0].what).toContain('sesn_1');
    expect((await dream()).problems).toMatchObject([{ rule: 'withdrawn' }]);

    server.write('new.md', 'They have moved to Leeds.\n');
    await dream();
    expect(server.notes()['MEMORY.md']).toContain('new.md');
    expect(JSON.stringify([server.versions, readFiles(fleet.stateRoot)])).not.toContain('walnuts');
  });
});
