import type { Config, NamespaceSettings } from '../config/config.ts';
import type { Halt } from '../model/transport.ts';
import type { JobContext } from './job-type.ts';

/** Returns the settings of each config entry. A pattern counts once, however many tenants it has. */
export function settingsIn({ entries, claudeCode }: Config): NamespaceSettings[] {
  return [...entries.map(({ settings }) => settings), ...(claudeCode ? [claudeCode] : [])];
}

/** A refusal or rate limit halts the fleet, unless it comes from a `via` command that only some namespaces use. */
export function haltForFleet(halt: Halt | undefined, config: Config, via: string | undefined): Halt | undefined {
  const isOwn = via !== undefined && settingsIn(config).some((other) => other.via !== via);
  return isOwn && (halt?.kind === 'refused' || halt?.kind === 'busy') ? { ...halt, kind: 'unavailable' } : halt;
}

/** Only the first worker to meet the refusal logs it. */
export function stopFleet({ message }: Halt, { files, log }: JobContext): void {
  if (files.stop(message))
    log.error(`The fleet is stopped, and its work is kept. ${message} Restart the workers to resume.`);
}
