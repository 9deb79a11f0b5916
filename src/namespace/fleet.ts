import { resolve } from 'node:path';
import { type Config, type ConfiguredNamespace, withStateRoot } from '../config/config.ts';
import { Allowance } from '../store/allowance.ts';
import { HostedStore } from '../store/hosted/hosted-store.ts';
import { FLEET_ALLOWANCE } from '../store/state-files.ts';
import { defaultStateRoot, Store } from '../store/store.ts';
import { followMove } from './moves.ts';
import type { Namespace } from './namespace.ts';
import { OpenNamespace } from './open.ts';

/** The namespaces of one config, and the state that they share. */
export class Fleet {
  readonly config: Config;
  readonly stateRoot: string;
  /** What all namespaces together have spent, by day. */
  readonly allowance: Allowance;

  constructor(config: Config, stateRoot: string | undefined = config.stateRoot) {
    this.stateRoot = resolve(stateRoot ?? defaultStateRoot());
    this.config = withStateRoot(config, this.stateRoot);
    this.allowance = new Allowance(resolve(this.stateRoot, FLEET_ALLOWANCE));
  }

  /** Looking for the state of a memory that has moved reads some of its notes, which a view of the fleet cannot afford. */
  open(namespace: ConfiguredNamespace, { followsMoves = true } = {}): OpenNamespace {
    return new OpenNamespace(namespace, this.#storeAtPath(namespace), namespace.settings, this, followsMoves);
  }

  store(namespace: Namespace & Partial<ConfiguredNamespace>): Store {
    return followMove(namespace, this.#storeAtPath(namespace));
  }

  #storeAtPath({ memory, memoryStore: id, settings }: Namespace & Partial<ConfiguredNamespace>): Store {
    if (!id) return new Store(memory, this.stateRoot);
    return new HostedStore(memory, this.stateRoot, { id, env: process.env, startPaused: settings?.startPaused });
  }

  /** Returns the date in the schedule's time zone, which identifies a night and the day that spend is charged to. */
  day(time: Date = new Date()): string {
    return time.toLocaleDateString('sv-SE', { timeZone: this.config.schedule.tz });
  }
}
