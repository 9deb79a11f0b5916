import { createReadStream, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { timed } from './timed.ts';

const [logs = ''] = process.argv.slice(2);

await timed(async () => {
  let records = 0;
  for (const name of readdirSync(logs)) {
    let rest = '';
    for await (const chunk of createReadStream(join(logs, name), { encoding: 'utf8', highWaterMark: 2 ** 20 })) {
      const lines = (rest + chunk).split('\n');
      rest = lines.pop() ?? '';
      for (const line of lines) if (JSON.parse(line)) records++;
    }
  }
  return records;
});
