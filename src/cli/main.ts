#!/usr/bin/env node
import { setFlagsFromString } from 'node:v8';
import { errorCode } from '../errors.ts';
import { runCommand } from './program.ts';

// With memory to spare, V8 lets the heap grow to four times what is live. Streaming a large log then peaks far too high.
setFlagsFromString('--heap-growing-percent=50');

// A closed pipe, as with `head`, is not a failure.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error) => {
    if (errorCode(error) !== 'EPIPE') throw error;
  });
}

await runCommand(process.argv.slice(2));
