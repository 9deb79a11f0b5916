import type { Model } from '../model/model.ts';

/** Gets a pass's replies, and returns the function that hands them to it. */
type Asking = () => Promise<() => void>;

/**
 * Runs several passes in step, so that their requests go out in one round: in batches, a round can take a day. Only one
 * pass runs at a time, and always in the same order, so no request depends on which reply came first.
 */
export class Rounds {
  readonly #model: Model;
  #pause: ((asking: Asking) => void) | undefined;

  constructor(model: Model) {
    this.#model = model;
  }

  /** Pauses the calling pass until each of the others has ended or is ready to ask too. */
  join<T>(ask: () => Promise<T>): Promise<T> {
    const pause = this.#pause;
    if (!pause) return ask();
    return new Promise((resolve) =>
      pause(async () => {
        const answers = await ask();
        return () => resolve(answers);
      }),
    );
  }

  /** Returns when the passes have ended, or when a reply has been deferred. The paused ones are then abandoned. */
  async run(passes: (() => Promise<void>)[]): Promise<void> {
    for (let steps = passes; steps.length > 0 && !this.#model.deferred; ) {
      const paused: { asking: Asking; end: Promise<void> }[] = [];
      for (const step of steps) {
        const pausing = new Promise<Asking>((resolve) => {
          this.#pause = resolve;
        });
        const end = step();
        const asking = await Promise.race([pausing, end]);
        if (asking) paused.push({ asking, end });
      }
      this.#pause = undefined;
      steps = [];
      for (const { asking, end } of paused) {
        const resume = await asking();
        steps.push(() => {
          resume();
          return end;
        });
      }
    }
  }
}
