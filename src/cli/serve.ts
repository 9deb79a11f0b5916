import { meansFleet } from '../config/locate.ts';
import { tokenFrom } from '../console/guard.ts';
import { fleetScope, namespaceScope, type Scope } from '../console/scope.ts';
import { listen } from '../console/server.ts';
import { MemdreamError } from '../errors.ts';
import { onInterrupt } from './interrupt.ts';
import { type ExitCode, print } from './output.ts';
import { openFleet, openTarget, type TargetFlags } from './target.ts';

interface ServeFlags extends TargetFlags {
  port: number;
}

export default async function serveCommand(target: string | undefined, flags: ServeFlags): Promise<ExitCode> {
  const token = tokenFrom(process.env);
  const { url, link, ended } = await listen(scopeOf(target, flags), { port: flags.port, token, signal: onInterrupt() });
  const text = `The console is at\n\n  ${link}\n\nWhoever has this link can change the memory. Ctrl-C stops it.\n`;
  print(flags.json, { url, link, token }, () => text);
  await ended;
  return 0;
}

function scopeOf(target: string | undefined, flags: ServeFlags): Scope {
  if (target === undefined && meansFleet(flags.config, process.cwd(), process.env)) {
    if (flags.transcripts)
      throw new MemdreamError('--transcripts is for one memory. Name it, or leave the option out.');
    return fleetScope(openFleet(flags));
  }
  return namespaceScope(openTarget(target, flags).opened);
}
