import type { Config, ConfiguredNamespace, NamespaceSettings } from '../config/config.ts';
import type { Halt } from '../model/transport.ts';

/** One for each entry of the config, not for each namespace. */
export function settingsIn({ entries, claudeCode }: Config): NamespaceSettings[] {
  return [...entries.map(({ settings }) => settings), ...(claudeCode ? [claudeCode] : [])];
}

/** A refusal or a limit holds up the fleet, unless it comes from a command that only some namespaces use. */
export function asItBindsFleet(
  halt: Halt | undefined,
  config: Config,
  { settings }: ConfiguredNamespace,
): Halt | undefined {
  const isOwn = settings.via !== undefined && settingsIn(config).some(({ via }) => via !== settings.via);
  return isOwn && (halt?.kind === 'refused' || halt?.kind === 'busy') ? { ...halt, kind: 'unavailable' } : halt;
}
