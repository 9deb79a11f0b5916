import { spawn } from 'node:child_process';
import { Readable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import pLimit from 'p-limit';
import { onTestFinished } from 'vitest';
import { runCommand } from '../../src/cli/program.ts';
import { onlyInSlowTests } from './slow.ts';

const STREAMS = ['stdout', 'stderr'];
const SIGNALS = ['SIGINT', 'SIGTERM'];
const oneAtATime = pLimit(1);

/** The path of a file that `npm run build` writes, such as `src/index.js`. */
export function built(path) {
  onlyInSlowTests('the build');
  return fileURLToPath(new URL(`../../dist/${path}`, import.meta.url));
}

/** Starts the built command. `done` gives its exit code and output; `output` is what it has printed so far. */
export function start(args, { cwd = undefined, env = {}, input = undefined, nodeArgs = [] } = {}) {
  const line = [...nodeArgs, built('src/cli/main.js'), ...args];
  const child = spawn(process.execPath, line, { cwd, env: { ...process.env, ...env } });
  const output = { stdout: '', stderr: '' };
  for (const name of STREAMS) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  child.stdin.end(input);
  const done = new Promise((resolve) => {
    child.on('close', (code, signal) => resolve(resultOf(output, code, signal)));
  });
  return { child, output, done };
}

/**
 * Runs a command in this process, and returns its exit code and output. With `nodeArgs`, it spawns a child instead.
 * Commands run one at a time, since each takes over the working directory, the environment and the standard streams.
 * Use `start` for commands that must overlap, and for those that exit, detach or get a signal.
 */
export function memdream(args, options = {}) {
  if (options.nodeArgs?.length) return start(args, options).done;
  // If a command hangs, the working directory, environment and streams must be restored when its test times out.
  const testEnded = new Promise((resolve) => onTestFinished(() => resolve()));
  return oneAtATime(() => runHere(() => Promise.race([runCommand(args), testEnded]), options));
}

async function runHere(command, { cwd = '.', env = {}, input = '' }) {
  const output = { stdout: '', stderr: '' };
  const before = { cwd: process.cwd(), env: { ...process.env }, listeners: SIGNALS.flatMap(listenersOf) };
  process.chdir(cwd);
  setEnv({ ...before.env, ...env });
  const restores = [
    replace(process, 'stdin', Readable.from([input])),
    ...STREAMS.map((name) =>
      replace(process[name], 'write', (text) => {
        output[name] += text;
        return true;
      }),
    ),
  ];
  try {
    await command();
    return resultOf(output, process.exitCode ?? 0, null);
  } finally {
    process.exitCode = undefined;
    for (const restore of restores) restore();
    for (const signal of SIGNALS) {
      for (const listener of listenersOf(signal))
        if (!before.listeners.includes(listener)) process.off(signal, listener);
    }
    setEnv(before.env);
    process.chdir(before.cwd);
  }
}

function resultOf(output, code, signal) {
  return { ...output, code, signal, json: () => JSON.parse(output.stdout) };
}

function listenersOf(signal) {
  return process.listeners(signal);
}

/** Changes `process.env` in place: Node's own functions, such as `homedir`, would not see a new object. */
function setEnv(env) {
  for (const name of Object.keys({ ...process.env, ...env })) {
    if (env[name] === undefined) delete process.env[name];
    else if (process.env[name] !== env[name]) process.env[name] = env[name];
  }
}

/** Replaces a property, and returns a function that restores it. */
function replace(object, key, value) {
  const original = Object.getOwnPropertyDescriptor(object, key);
  Object.defineProperty(object, key, { value, configurable: true });
  return () => (original ? Object.defineProperty(object, key, original) : delete object[key]);
}
