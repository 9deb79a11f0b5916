import { spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const BIN = fileURLToPath(new URL('../../dist/src/cli/main.js', import.meta.url));

/** Starts the built command. `done` gives its exit code and output; `output` is what it has printed so far. */
export function start(args, { cwd = undefined, env = {}, input = undefined, nodeArgs = [] } = {}) {
  const child = spawn(process.execPath, [...nodeArgs, BIN, ...args], { cwd, env: { ...process.env, ...env } });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  child.stdin.end(input);
  const done = new Promise((resolve) => {
    child.on('close', (code, signal) => resolve({ ...output, code, signal, json: () => JSON.parse(output.stdout) }));
  });
  return { child, output, done };
}

export function memdream(args, options = {}) {
  return start(args, options).done;
}
