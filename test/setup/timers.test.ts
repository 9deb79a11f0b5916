import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { placesIn } from '../../src/setup/places.ts';
import { applyRemoval, applySetup, planRemoval, planSetup } from '../../src/setup/plan.ts';
import { machine, read, STAND_INS } from './machine.ts';

const { crontab, systemctl, launchctl } = STAND_INS;
const NO_SESSION = 'echo "Failed to connect to bus" >&2; exit 1';
const unit = ({ home }, kind) => join(home, `.config/systemd/user/memdream-daily.${kind}`);
const onLinux = test.runIf(process.platform === 'linux');

onLinux('systemd is preferred, catches up, and is given the path as plain text', async () => {
  const m = machine({ programs: { systemctl, crontab }, name: '100% "$me"' });
  await m.setup();
  expect(read(unit(m, 'service'))).toMatch(
    /\nExecStart=\/bin\/sh "\/.*\/100%% \\"\$\$me\\"\/.config\/memdream\/memdream" "run" /,
  );
  expect(read(unit(m, 'timer'))).toContain('\nPersistent=true\n');
  expect(m.calls().slice(-2)).toEqual([
    'systemctl --user daemon-reload',
    'systemctl --user enable --now memdream-daily.timer',
  ]);
  expect((await m.setup()).stdout).toContain('Nothing needs to change');
  await m.remove();
  expect([unit(m, 'service'), unit(m, 'timer'), join(m.bin, 'on'), join(m.bin, 'table')].filter(existsSync)).toEqual(
    [],
  );
});

onLinux('with no user session, cron takes over and the units go', async () => {
  const m = machine({ programs: { systemctl, crontab } });
  await m.setup();
  m.install('systemctl', NO_SESSION);
  expect((await m.setup()).code).toBe(0);
  expect([read(unit(m, 'timer')), m.crontab()]).toEqual([undefined, expect.stringContaining('--from setup')]);
});

onLinux('a timer that cannot be started is reported, and the next run starts it', async () => {
  const m = machine({ programs: { systemctl: `[ "$2" != enable ] || { echo Denied >&2; exit 1; }` } });
  const { code, stdout } = await m.setup();
  expect([code, stdout.includes('next daily dream')]).toEqual([1, false]);
  expect(stdout).toContain('memdream-daily.timer" failed: Denied.');
  m.install('systemctl', systemctl);
  expect([(await m.setup()).code, existsSync(join(m.bin, 'on'))]).toEqual([0, true]);
});

onLinux("the user's crontab lines stay byte for byte, and % is escaped", async () => {
  const m = machine({ name: '100%é' });
  const [table, own] = [join(m.bin, 'table'), Buffer.from('MAILTO=me\n# caf\xe9\n\n0 1 * * * date +\\%F\n', 'latin1')];
  writeFileSync(table, own);
  await m.setup();
  expect(m.crontab()).toContain("/100\\%é/.config/memdream/memdream' run");
  expect(readFileSync(join(m.home, '.crontab.memdream-backup'))).toEqual(own);
  writeFileSync(table, '@daily later\n', { flag: 'a' });
  await m.remove();
  expect(readFileSync(table, 'latin1')).toBe(`${own.toString('latin1')}@daily later\n`);
});

onLinux('a crontab that cannot be read is not overwritten', async () => {
  const m = machine({ programs: { crontab: 'echo "You are not allowed to use this program" >&2; exit 1' } });
  expect(await m.setup()).toMatchObject({ code: 1, stdout: expect.stringContaining('not allowed') });
  expect(m.calls()).not.toContain('crontab -');
  expect((await m.remove()).code).toBe(0);
});

onLinux('with no scheduler it says so, and --no-schedule asks for none', async () => {
  const m = machine({ programs: {} });
  expect(await m.setup()).toMatchObject({ code: 1, stdout: expect.stringContaining('Found no launchd') });
  expect((await m.setup('--no-schedule')).code).toBe(0);
});

onLinux('--remove finds the timer without its receipt', async () => {
  const m = machine();
  await m.setup();
  rmSync(m.places.receipt);
  await m.remove();
  expect([m.crontab(), read(m.places.settings)]).toEqual(['', '{}\n']);
});

test('on macOS an agent is loaded once, and unloaded by --remove', async () => {
  const m = machine({ programs: { launchctl, crontab }, name: 'R&D' });
  const places = placesIn(m.env, 'darwin');
  const plist = join(m.home, 'Library/LaunchAgents/memdream.daily.plist');
  const plan = () => planSetup(places, { hooks: false, schedule: true });
  await applySetup(places, plan());
  expect(read(plist)).toMatch(
    /<array><string>[^<]*\/R&#38;D\/[^<]*memdream<\/string><string>run<.*StartCalendarInterval/s,
  );
  expect(m.calls().at(-1)).toBe(`launchctl bootstrap gui/${process.getuid()} ${plist}`);
  expect(plan().steps.flatMap(({ changes }) => changes)).toEqual([]);
  await applyRemoval(places, planRemoval(places));
  expect([plist, join(m.bin, 'on')].filter(existsSync)).toEqual([]);
});

test('on Windows the hooks start Node with no shell', async () => {
  const m = machine();
  const places = placesIn(m.env, 'win32');
  await applySetup(places, planSetup(places, { hooks: true, schedule: false }));
  const [{ command, args }] = JSON.parse(read(places.settings)).hooks.SessionEnd[0].hooks;
  expect([command, args.slice(1)]).toEqual([process.execPath, ['hook', '--from', 'setup']]);
  await applyRemoval(places, planRemoval(places));
  expect([places.settings, places.servers].filter(existsSync)).toEqual([]);
});
