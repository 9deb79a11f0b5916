import { statSync } from 'node:fs';
import { runFile, STATE_FILE, type StateFiles } from './state-files.ts';

/** Finds damage in the records that a dream or a report needs, without parsing the large ones at every look. */
export class Soundness {
  /** When each file that parsed had last changed. */
  readonly #parsed = new Map<string, number>();

  /**
   * Throws what a dream would. A summary is made from the state and the runs, so those that have not changed since
   * `summarisedAt` are taken as sound. `names` are those in the state directory.
   */
  check(store: StateFiles, names: string[], summarisedAt: string | undefined, newestRuns = Infinity): void {
    const parseIfChanged = (file: string, parse: () => unknown): void => {
      const path = `${store.dir}/${file}`;
      const changed = statSync(path, { throwIfNoEntry: false })?.ctimeMs;
      if (changed !== undefined && (changed < Date.parse(summarisedAt ?? '') || changed === this.#parsed.get(path)))
        return;
      parse();
      if (changed !== undefined) this.#parsed.set(path, changed);
    };
    if (names.includes(STATE_FILE) || names.includes('runs')) parseIfChanged(STATE_FILE, () => store.state());
    if (names.includes('pending.json')) store.pending.read();
    if (names.includes('allowance.json')) store.ownAllowance.days();
    if (names.includes('runs'))
      for (const id of store.runIds().slice(0, newestRuns)) parseIfChanged(runFile(id), () => store.run(id));
  }
}
