import { expect, it } from 'vitest';
import { memdream, start } from '../../support/cli.ts';
import { indexed } from '../../support/namespace.ts';
import { tempHosted } from './hosted.ts';

const TWIN = 'Deploys go out on Tuesdays, after the smoke tests have passed.\n';
const NOTES = indexed({ 'deploy.md': TWIN, 'deploy-copy.md': TWIN });

it('finishes a push that was killed, and undoes it', async () => {
  const { server, dir, onWrite } = await tempHosted(NOTES);
  const command = (line) => memdream(line.split(' '), { cwd: dir });
  const killed = start(['run', 'shop', '--offline'], { cwd: dir });
  onWrite(Boolean, () => killed.child.kill('SIGKILL'));
  expect((await killed.done).signal).toBe('SIGKILL');
  expect(server.notes()).toMatchObject({ 'deploy.md': TWIN, 'deploy-copy.md': TWIN });

  expect(await command('run shop --offline')).toMatchObject({ code: 0 });
  expect(Object.keys(server.notes())).toHaveLength(2);
  expect(await command('check shop')).toMatchObject({ code: 0 });
  expect(await command('undo shop')).toMatchObject({ code: 0 });
  expect(server.notes()).toEqual(NOTES);
});
