import { createReadStream, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { timed } from './timed.ts';

const [logs = ''] = process.argv.slice(2);
const NEWLINE = 0x0a;

await timed(async () => {
  let records = 0;
  for (const name of readdirSync(logs, { recursive: true, encoding: 'utf8' })) {
    if (!name.endsWith('.jsonl')) continue;
    let rest = Buffer.alloc(0);
    for await (const chunk of createReadStream(join(logs, name), { highWaterMark: 2 ** 20 })) {
      const bytes = rest.length > 0 ? Buffer.concat([rest, chunk]) : chunk;
      let start = 0;
      for (let end = bytes.indexOf(NEWLINE); end !== -1; end = bytes.indexOf(NEWLINE, start)) {
        if (end > start && JSON.parse(bytes.toString('utf8', start, end))) records++;
        start = end + 1;
      }
      rest = bytes.subarray(start);
    }
  }
  return records;
});
