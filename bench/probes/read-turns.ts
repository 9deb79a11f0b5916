import { listTranscripts, openUnread } from '../../src/evidence/transcripts/listing.ts';
import { windowsOf } from '../../src/evidence/transcripts/windows.ts';
import { timed } from './timed.ts';

const [logs = ''] = process.argv.slice(2);
const memory = '/srv/shop/memory';

await timed(async () => {
  const { unread } = openUnread(listTranscripts([logs], memory).files, {}, memory);
  let turns = 0;
  const countResult = (): number => {
    turns++;
    return 0;
  };
  for await (const window of windowsOf(unread, countResult)) turns += window.turns.length;
  return turns;
});
