import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { shellWord } from '../../text/wording.ts';
import { BACKUP_SUFFIX } from '../change.ts';
import type { Places } from '../places.ts';
import { ask, dailyWords, demand, type Scheduler } from './scheduler.ts';

const MARK = '# added by memdream setup';
const NO_CRONTAB = /no crontab for|can't open .*no such file/i;

export const cron: Scheduler = {
  name: 'cron',
  isAvailable: (places) => places.platform !== 'win32' && !ask(places, ['crontab', '-l']).isMissing,
  plan(places, isWanted) {
    // cron reads a bare % as the end of the command, even inside quotes.
    const line = `0 * * * * ${dailyWords(places).map(shellWord).join(' ').replaceAll('%', '\\%')} ${MARK}`;
    const bytes = `${Buffer.from(line).toString('latin1')}\n`;
    const edited = (table: string): string => {
      const lines = table.split(/(?<=\n)/);
      if (isWanted && lines.includes(bytes)) return table;
      const others = lines.filter((each) => !each.includes(MARK)).join('');
      return isWanted ? others.replace(/[^\n]$/, '$&\n') + bytes : others;
    };
    const before = crontab(places);
    if (edited(before) === before) return [];
    const backup = isWanted && before ? join(places.home, `.crontab${BACKUP_SUFFIX}`) : undefined;
    const apply = (): void => {
      const table = crontab(places);
      if (backup) writeFileSync(backup, table, { encoding: 'latin1', mode: 0o600 });
      demand(places, ['crontab', '-'], edited(table));
    };
    return [
      { action: 'change', target: 'crontab', lines: [isWanted ? `+ ${line}` : '- the daily dream'], backup, apply },
    ];
  },
};

/** A crontab that could not be read must not pass for an empty one, or the user's lines would be lost. */
function crontab(places: Places): string {
  const { ok, isMissing, stdout, stderr } = ask(places, ['crontab', '-l']);
  return ok || isMissing || NO_CRONTAB.test(stderr) ? stdout : demand(places, ['crontab', '-l']);
}
