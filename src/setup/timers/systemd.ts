import { join } from 'node:path';
import { ownFile } from '../change.ts';
import type { Places } from '../places.ts';
import { ask, dailyWords, running, type Scheduler } from './scheduler.ts';

const [SERVICE, TIMER] = ['memdream-daily.service', 'memdream-daily.timer'];
const SYSTEMCTL = ['systemctl', '--user'];
const TIMER_TEXT = `[Unit]
Description=Look every hour whether memdream's daily dream is due

[Timer]
OnCalendar=hourly
Persistent=true

[Install]
WantedBy=timers.target
`;

export const systemd: Scheduler = {
  name: 'systemd',
  isAvailable: (places) => places.platform === 'linux' && ask(places, [...SYSTEMCTL, 'show-environment']).ok,
  plan(places, isWanted) {
    const manager = ask(places, [...SYSTEMCTL, 'show-environment']);
    // The manager reads its own XDG_CONFIG_HOME, and does not know one that a shell's profile sets.
    const own = /^XDG_CONFIG_HOME=(\/.*)$/m.exec(manager.stdout)?.[1];
    const folder = join(own ?? join(places.home, '.config'), 'systemd', 'user');
    const files = [
      ...ownFile(join(folder, SERVICE), isWanted ? service(places) : undefined),
      ...ownFile(join(folder, TIMER), isWanted ? TIMER_TEXT : undefined),
    ];
    const systemctl = (...words: string[]) => running(places, ...SYSTEMCTL, ...words);
    if (isWanted) {
      const isOn = ['is-enabled', 'is-active'].every((question) => ask(places, [...SYSTEMCTL, question, TIMER]).ok);
      return files.length === 0 && isOn
        ? []
        : [...files, systemctl('daemon-reload'), systemctl('enable', '--now', TIMER)];
    }
    if (!manager.ok) return [...ownFile(join(folder, 'timers.target.wants', TIMER), undefined), ...files];
    const hasTimer = files.some(({ target }) => target.endsWith(TIMER));
    return hasTimer ? [systemctl('disable', '--now', TIMER), ...files, systemctl('daemon-reload')] : files;
  },
};

/** systemd refuses some characters in a program's path that it allows in an argument, so the shell is the program. */
function service(places: Places): string {
  const quoted = (word: string): string => `"${word.replace(/["\\]/g, '\\$&').replace(/[%$]/g, '$&$&')}"`;
  return `[Unit]
Description=memdream's daily dream

[Service]
Type=oneshot
ExecStart=/bin/sh ${dailyWords(places).map(quoted).join(' ')}
`;
}
