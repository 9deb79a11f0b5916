import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import type { Staleness } from '../actions/staleness.ts';
import { refreshSummary } from '../actions/summary.ts';
import type { ConfiguredNamespace } from '../config/config.ts';
import { listNamespaces } from '../config/namespaces.ts';
import { type FleetReport, fleetReport } from '../fleet/summaries.ts';
import type { Fleet } from '../namespace/fleet.ts';
import type { OpenNamespace } from '../namespace/open.ts';
import { ageInDays } from '../staleness/status.ts';
import type { Summary } from '../state/summary.ts';
import { type Glance, Glances } from '../store/glance.ts';

const BETWEEN_ROUNDS_MS = 600_000;
/** What one view of the fleet can afford. The background rounds see to the rest. */
const A_VIEW = { refreshes: 10, runs: 1000 };

/** Refreshes a fleet's stored summaries in the background, so that the fleet's page only has to read them. */
export class Summaries {
  readonly #fleet: Fleet;
  /** The last error of each namespace, by name. Otherwise a damaged one would show its last good summary. */
  readonly #failures = new Map<string, unknown>();
  readonly #glances = new Glances();

  constructor(fleet: Fleet) {
    this.#fleet = fleet;
  }

  /** Builds the report from stored summaries. It opens notes only to retry a failure or to renew an outdated summary. */
  report(): Promise<FleetReport> {
    let refreshes = 0;
    const summaryOf = async (opened: OpenNamespace, { summary, isOutdated }: Glance): Promise<Summary | undefined> => {
      const { name } = opened.namespace;
      const hasFailed = this.#failures.has(name);
      // The first count may have months of logs to read, so a missing summary waits for the background.
      const isDue = hasFailed || (summary !== undefined && isOutdated);
      if (isDue && ++refreshes <= A_VIEW.refreshes) return (await this.refresh(opened)).summary;
      if (hasFailed) throw this.#failures.get(name);
      return summary;
    };
    return fleetReport(this.#fleet, { summaryOf, glances: this.#glances, mostRuns: A_VIEW.runs });
  }

  /** If an action cannot bring the namespace's summary up to date, its row shows why. */
  open(namespace: ConfiguredNamespace): OpenNamespace {
    const opened = this.#fleet.open(namespace);
    opened.onSummaryError = (error) => this.#failures.set(namespace.name, error);
    return opened;
  }

  async refresh(opened: OpenNamespace): Promise<Staleness> {
    const { namespace } = opened;
    try {
      const report = await refreshSummary(opened);
      this.#failures.delete(namespace.name);
      return report;
    } catch (error) {
      this.#failures.set(namespace.name, error);
      throw error;
    }
  }

  /** Refreshes one namespace at a time, and yields between them so that requests are still served. */
  async refreshOld(signal?: AbortSignal): Promise<void> {
    for (const namespace of listNamespaces(this.#fleet.config).namespaces) {
      await setImmediate();
      if (signal?.aborted) return;
      try {
        if (this.#isOld(namespace)) await this.refresh(this.#fleet.open(namespace));
      } catch {
        // The failure shows as the namespace's row.
      }
    }
  }

  async keepFresh(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      await this.refreshOld(signal);
      await sleep(BETWEEN_ROUNDS_MS, undefined, { signal }).catch(() => {});
    }
  }

  #isOld(namespace: ConfiguredNamespace): boolean {
    try {
      const { summary, isOutdated } = this.#glances.at(this.#fleet.store(namespace));
      return !summary || isOutdated || this.#failures.has(namespace.name) || ageInDays(summary.time, new Date()) >= 1;
    } catch {
      return true;
    }
  }
}
