import { loadConfig } from '../../src/config/config.ts';
import { fleetScope } from '../../src/console/scope.ts';
import { listen } from '../../src/console/server.ts';
import { Fleet } from '../../src/namespace/fleet.ts';
import { count } from '../../src/text/wording.ts';
import { timed } from './timed.ts';

const [config, namespaces] = process.argv.slice(2);
const scope = fleetScope(new Fleet(loadConfig(config)));
const stop = new AbortController();
const { url, link } = await listen(scope, { port: 0, token: 'a-token-for-the-benchmark', signal: stop.signal });
// Wait for the console's initial refresh of the summaries, which would otherwise be timed too.
await scope.summaries.refreshOld();
const cookie = (await fetch(link, { redirect: 'manual' })).headers.get('set-cookie')?.split(';')[0] ?? '';

async function visit(): Promise<void> {
  const page = await (await fetch(url, { headers: { cookie } })).text();
  if (!page.includes(count(Number(namespaces), 'namespace'))) throw new Error('That was not the fleet page.');
}

await visit();
await timed(visit);
stop.abort();
