import { inform } from './output.ts';

const EXIT_CODES = { SIGINT: 130, SIGTERM: 143 };

/** The first Ctrl-C or SIGTERM lets the work stop at a good place. A second one ends the process. */
export function onInterrupt({ quiet = false } = {}): AbortSignal {
  const controller = new AbortController();
  for (const [name, code] of Object.entries(EXIT_CODES)) {
    process.on(name, () => {
      if (controller.signal.aborted) process.exit(code);
      if (!quiet) inform('Stopping, and keeping what is done. Interrupt again to stop at once.');
      controller.abort();
    });
  }
  return controller.signal;
}
