import { errorCode } from '../errors.ts';
import { runCommand } from './program.ts';

const args = process.argv.slice(2);

/** With memory to spare, V8 lets the heap grow to four times what is live. Streaming a large log then peaks too high. */
async function limitHeapGrowth(): Promise<void> {
  (await import('node:v8')).setFlagsFromString('--heap-growing-percent=50');
}
// Once a flag has changed, Node must compile its own modules from source. So the quick commands set it only if they last.
if (args[0] === 'check' || args[0] === 'hook') setTimeout(limitHeapGrowth, 300).unref();
else limitHeapGrowth();

// A closed pipe, as with `head`, is not a failure.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error) => {
    if (errorCode(error) !== 'EPIPE') throw error;
  });
}

// A command that waits for something that can no longer happen must not exit as if it were done.
const neverFinished = (): void => {
  console.error('memdream: The command stopped before it finished. This is a bug in memdream. Please report it.');
  process.exitCode = 2;
};
process.once('beforeExit', neverFinished);
runCommand(args).then(() => process.off('beforeExit', neverFinished));
