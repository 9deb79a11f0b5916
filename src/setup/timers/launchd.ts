import { join } from 'node:path';
import { ownFile } from '../change.ts';
import type { Places } from '../places.ts';
import { ask, dailyWords, running, type Scheduler } from './scheduler.ts';

const LABEL = 'memdream.daily';

export const launchd: Scheduler = {
  name: 'launchd',
  isAvailable: ({ platform }) => platform === 'darwin',
  plan(places, isWanted) {
    const [path, domain] = [
      join(places.home, 'Library', 'LaunchAgents', `${LABEL}.plist`),
      `gui/${process.getuid?.()}`,
    ];
    const file = ownFile(path, isWanted ? plist(places) : undefined);
    const isLoaded = places.platform === 'darwin' && ask(places, ['launchctl', 'print', `${domain}/${LABEL}`]).ok;
    if (file.length === 0 && isLoaded === isWanted) return [];
    return [
      ...(isLoaded ? [running(places, 'launchctl', 'bootout', `${domain}/${LABEL}`)] : []),
      ...file,
      ...(isWanted ? [running(places, 'launchctl', 'bootstrap', domain, path)] : []),
    ];
  },
};

function plist(places: Places): string {
  const string = (text: string): string =>
    `<string>${text.replace(/[&<>]/g, (char) => `&#${char.charCodeAt(0)};`)}</string>`;
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key>${string(LABEL)}
  <key>ProgramArguments</key><array>${dailyWords(places).map(string).join('')}</array>
  <key>StartCalendarInterval</key><dict><key>Minute</key><integer>0</integer></dict>
  <key>WorkingDirectory</key>${string(places.home)}
  <key>StandardErrorPath</key>${string(places.dailyLog)}
</dict>
</plist>
`;
}
