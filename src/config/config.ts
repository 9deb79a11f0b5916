import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { errorMessage, MemdreamError } from '../errors.ts';
import type { Layout } from '../memory/layout.ts';
import { tariffFor } from '../model/prices.ts';
import { configFolder } from '../namespace/claude-code.ts';
import type { Namespace } from '../namespace/namespace.ts';
import { expandHome, homeOf, realIfExists } from '../namespace/paths.ts';
import { DEFAULT_BUDGETS, DEFAULT_SETTINGS, type Settings } from '../namespace/settings.ts';
import { mirrorOf } from '../store/hosted/place.ts';
import { defaultStateRoot } from '../store/store.ts';
import { once } from '../text/once.ts';
import { type Entry, entryFaults, isPattern } from './entries.ts';
import { type Fault, readConfigFile } from './file.ts';
import { layoutFault, layoutFrom } from './layout.ts';
import { configPath } from './locate.ts';
import { type RepoSetting, repoFault } from './repo.ts';
import { isOff, type Overrides } from './schema.ts';

export interface Config {
  path: string;
  stateRoot: string | undefined;
  schedule: { cron: string; tz: string; quietForMs: number };
  /** The cap in USD for all namespaces together. */
  nightBudget: number;
  batches: boolean;
  /** Whether the hooks and the timer of `setup` may spend a key that they find in their environment. */
  apiKeyFromEnv: boolean;
  /** When `port` is set, the worker serves its health and metrics. */
  worker: { concurrency: number; host: string; port?: number };
  /** The settings of a namespace that overrides none. */
  defaults: NamespaceSettings;
  entries: (Entry & { settings: NamespaceSettings })[];
  /** The settings of every Claude Code project, or undefined if those projects are not dreamed. */
  claudeCode: NamespaceSettings | undefined;
  /** The home folder and Claude Code's config folder. */
  places: { home: string; config: string };
}

export type NamespaceSettings = Settings & { dayBudget: number; layout?: Layout | undefined; repo?: RepoSetting };

export interface ConfiguredNamespace extends Namespace {
  settings: NamespaceSettings;
}

export const DEFAULTS = { cron: '0 3 * * *', ...DEFAULT_BUDGETS } as const;

/** Reads `typed`, else $MEMDREAM_CONFIG, else memdream.yaml in `cwd`, else the user's own config. */
export function loadConfig(
  typed: string | undefined,
  cwd: string = process.cwd(),
  env: NodeJS.ProcessEnv = process.env,
): Config {
  const { path } = configPath(typed, cwd, env);
  if (!existsSync(path)) {
    throw new MemdreamError(
      `There is no config at ${path}. Write one with memdream setup or memdream init, or name one with --config FILE.`,
    );
  }
  return configAt(path, cwd, env);
}

/** With `text`, it gives the config that the file would be if that were saved in it. */
export function configAt(path: string, cwd: string, env: NodeJS.ProcessEnv, text?: string): Config {
  const { content, refusal } = readConfigFile(path, text);
  const home = homeOf(env);
  const folder = realIfExists(dirname(path));
  const absolute = (written: string): string => resolve(folder, expandHome(written, home));

  const faults: Fault[] = [];
  const settingsAt = (key: string[], own: Overrides, base: NamespaceSettings): NamespaceSettings => {
    const repo = typeof own.repo === 'object' ? { path: absolute(own.repo.path) } : own.repo;
    const settings = overridden(base, { ...own, repo });
    try {
      if (own.model) tariffFor(settings.model, settings.price);
    } catch (error) {
      const message = `needs "price: { input, output }", in USD a million tokens. ${errorMessage(error)}`;
      faults.push({ key: [...key, 'model'], message });
    }
    const message = own.layout && settings.layout && layoutFault(settings.layout);
    if (message) faults.push({ key: [...key, 'layout'], message });
    return settings;
  };
  const shared = settingsAt([], content, { ...DEFAULT_SETTINGS, dayBudget: DEFAULTS.dayBudget });
  // Another agent's preset cannot be meant for Claude Code's projects.
  const isForOthers = (content.layout?.preset ?? 'claude-code') !== 'claude-code';
  const ofProjects = isForOthers ? { ...shared, layout: undefined } : shared;
  const claudeCode = content.claudeCode && settingsAt(['claudeCode'], content.claudeCode, ofProjects);
  const stateRoot = content.state && absolute(content.state);
  const entries = Object.entries(content.namespaces).map(([name, own]) => ({
    name,
    memory: own.memoryStore ? mirrorOf(own.memoryStore, stateRoot ?? defaultStateRoot()) : absolute(own.memory ?? ''),
    ...(own.memoryStore && { memoryStore: own.memoryStore }),
    transcripts: own.transcripts?.map(absolute),
    rules: own.rules?.map(absolute),
    settings: settingsAt(['namespaces', name], own, shared),
  }));
  faults.push(...entryFaults(entries));
  faults.push(...repoFault(['claudeCode'], claudeCode?.repo, 'projects'));
  for (const entry of entries)
    faults.push(...repoFault(['namespaces', entry.name], entry.settings.repo, isPattern(entry) ? 'tenants' : 'one'));
  if (entries.length === 0 && !claudeCode) {
    const message =
      'names nothing to dream. Add "shop: { memory: ./shop/memory }" under it, or set "claudeCode: true".';
    faults.push({ key: ['namespaces'], message });
  }
  if (faults.length > 0) throw refusal(faults);

  const { cron = DEFAULTS.cron, tz, quietFor = 0 } = content.schedule;
  // Asking for the machine's time zone loads Intl, which a quick command cannot afford.
  const timeZone = once(() => tz ?? machineTimeZone());
  return {
    path,
    stateRoot,
    schedule: {
      cron,
      get tz() {
        return timeZone();
      },
      quietForMs: quietFor,
    },
    nightBudget: content.budget?.night ?? DEFAULTS.nightBudget,
    batches: content.batches,
    apiKeyFromEnv: content.apiKeyFromEnv,
    worker: content.worker,
    defaults: shared,
    entries,
    claudeCode,
    places: { home, config: configFolder(env, cwd) },
  };
}

/** The copies of hosted stores lie in the state root, so they move with it. */
export function withStateRoot(config: Config, stateRoot: string): Config {
  const entries = config.entries.map((entry) =>
    entry.memoryStore ? { ...entry, memory: mirrorOf(entry.memoryStore, stateRoot) } : entry,
  );
  return { ...config, entries };
}

/** Whether the user has agreed to pay for dreams that nobody watches. A key in the environment is no such agreement. */
export function isModelChosen(config: Config, { via }: Pick<Settings, 'via'>): boolean {
  return Boolean(via) || config.apiKeyFromEnv;
}

export function withoutRepos(config: Config): Config {
  const off = (settings: NamespaceSettings): NamespaceSettings => ({ ...settings, repo: false });
  const entries = config.entries.map((entry) => ({ ...entry, settings: off(entry.settings) }));
  return { ...config, entries, claudeCode: config.claudeCode && off(config.claudeCode) };
}

export function machineTimeZone(): string {
  const { timeZone } = new Intl.DateTimeFormat().resolvedOptions();
  // An empty or unknown $TZ gives no usable name, and the clock then runs in UTC.
  return timeZone && timeZone !== 'Etc/Unknown' ? timeZone : 'UTC';
}

function overridden(base: NamespaceSettings, own: Overrides): NamespaceSettings {
  const { model = base.model, effort = base.effort, apply = base.apply, via = base.via, ttl = base.ttlDays } = own;
  const { startPaused = base.startPaused, repo = base.repo } = own;
  const { expired = base.retention?.expired, unread = base.retention?.unreadDays } = own.retention ?? {};
  // A price belongs to its model: another model at that price would slip under the caps.
  const price = own.price ?? (model === base.model ? base.price : undefined);
  const layout = layoutFrom(own.layout, base.layout);
  return {
    ...(layout && { layout }),
    ...(repo !== undefined && { repo }),
    model,
    effort,
    apply,
    maxCost: own.budget?.dream ?? base.maxCost,
    dayBudget: own.budget?.day ?? base.dayBudget,
    ...(ttl && { ttlDays: ttl }),
    ...(startPaused && { startPaused }),
    ...((expired || unread) && { retention: { expired, unreadDays: unread || undefined } }),
    ...(price && { price }),
    ...(via && !isOff(via) && { via }),
  };
}
