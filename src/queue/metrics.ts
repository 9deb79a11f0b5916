import { Counter, Gauge, Registry } from 'prom-client';
import type { Outcome } from '../dream/dream.ts';
import { NO_TOKENS } from '../model/prices.ts';

const RESULTS = ['done', 'unfinished', 'failed'] as const;

/** A gauge's value is one number, or one for each label. An undefined value is left out, not reported as 0. */
export interface GaugeValue {
  name: string;
  help: string;
  label?: string;
  value: Record<string, number> | number | undefined;
}

/** Counts what this worker has done since it started. No label names a namespace. */
export class Metrics {
  readonly #registry = new Registry();
  readonly #dreams = this.#counter('dreams', 'Dreams that ended.', 'result');
  readonly #changes = this.#counter('changes', 'Changes that dreams applied or held.', 'fate');
  readonly #requests = this.#counter('requests', 'Model requests that were paid for.');
  readonly #tokens = this.#counter('tokens', 'Tokens that were paid for.', 'kind');
  readonly #spend = this.#counter('spend_usd', 'What those requests cost.');

  constructor() {
    // Start every series at 0, because Prometheus sees no increase in one that first appears at 1.
    for (const result of RESULTS) this.#dreams.inc({ result }, 0);
    for (const fate of ['applied', 'held']) this.#changes.inc({ fate }, 0);
    for (const kind of Object.keys(NO_TOKENS)) this.#tokens.inc({ kind }, 0);
  }

  /** A dream that waits for a batch is counted once, when it ends, with the spend of all its batches. */
  countDream({ run, halt, workLeft }: Outcome): void {
    if (halt?.kind === 'unavailable' || halt?.kind === 'refused') this.countFailure();
    else if (run) this.#dreams.inc({ result: workLeft ? 'unfinished' : 'done' });
    if (!run) return;
    this.#changes.inc({ fate: 'applied' }, run.changes.length);
    this.#changes.inc({ fate: 'held' }, run.held.length);
    this.#requests.inc(run.spend.requests);
    for (const [kind, tokens] of Object.entries(run.spend.tokens)) this.#tokens.inc({ kind }, tokens);
    this.#spend.inc(run.spend.cost);
  }

  countFailure(): void {
    this.#dreams.inc({ result: 'failed' });
  }

  /** Renders the counters and the given gauges in Prometheus's text format. */
  exposition(readings: GaugeValue[]): Promise<string> {
    const registry = Registry.merge([this.#registry]);
    for (const { name, help, label = '', value } of readings) {
      if (value === undefined) continue;
      const labelNames = label ? [label] : [];
      const gauge = new Gauge({ name: `memdream_${name}`, help, labelNames, registers: [registry] });
      if (typeof value === 'number') gauge.set(value);
      else for (const [key, each] of Object.entries(value)) gauge.set({ [label]: key }, each);
    }
    return registry.metrics();
  }

  #counter(name: string, help: string, ...labelNames: string[]): Counter {
    return new Counter({ name: `memdream_${name}_total`, help, labelNames, registers: [this.#registry] });
  }
}
