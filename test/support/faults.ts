import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

// This file must stay plain JavaScript, because `killedAtWrite` preloads it into the built command.

const WRITES = [
  'appendFileSync',
  'fchmodSync',
  'fchownSync',
  'fsyncSync',
  'lchownSync',
  'linkSync',
  'mkdirSync',
  'openSync',
  'renameSync',
  'rmdirSync',
  'unlinkSync',
  'writeFileSync',
];

/**
 * Calls `hook(name, args)` before each synchronous write, except the hook's own. Returns a function that removes the
 * hook.
 */
export function beforeWrites(hook) {
  const originals = Object.fromEntries(WRITES.map((name) => [name, fs[name]]));
  let inside = false;
  // A module of Node's that loads meanwhile keeps the replaced functions for good.
  let stopped = false;
  for (const name of WRITES) {
    fs[name] = (...args) => {
      if (inside || stopped || (name === 'openSync' && !opensForWriting(args[1]))) return originals[name](...args);
      inside = true;
      try {
        hook(name, args);
        return originals[name](...args);
      } finally {
        inside = false;
      }
    };
  }
  syncBuiltinESMExports();
  return () => {
    stopped = true;
    Object.assign(fs, originals);
    syncBuiltinESMExports();
  };
}

function opensForWriting(flags = 'r') {
  return typeof flags === 'string' ? flags !== 'r' : (flags & (fs.constants.O_WRONLY | fs.constants.O_RDWR)) !== 0;
}

/** Whether a full disk can make this write fail. */
export function needsSpace(name) {
  return name !== 'unlinkSync' && name !== 'rmdirSync';
}

/** Runs `work` and calls `hook` before each write. The hook also gets the write's number, counted from 1. */
export function watchingWrites(hook, work) {
  let writes = 0;
  const stop = beforeWrites((name, args) => hook(name, args, ++writes));
  try {
    const result = work();
    return { result, writes };
  } catch (error) {
    return { error, writes };
  } finally {
    stop();
  }
}

/** Fails a write as the system would: if the write carries data, half of the data is written first. */
export function failWrite(name, args, code = 'ENOSPC') {
  tear(name, args);
  throw Object.assign(new Error(`${code}: ${name} failed`), { code, syscall: name });
}

function tear(name, [file, data]) {
  if (name === 'writeFileSync' && typeof file === 'number') fs.writeSync(file, data.slice(0, data.length >> 1));
}

/** Arguments for `node` that kill the process with SIGKILL at its nth write. */
export function killedAtWrite(n) {
  const source = fs.readFileSync(new URL(import.meta.url), 'utf8');
  return ['--import', `data:text/javascript,${encodeURIComponent(`${source}\nkillAtWrite(${n});`)}`];
}

export function killAtWrite(n) {
  let writes = 0;
  beforeWrites((name, args) => {
    if (++writes !== n) return;
    tear(name, args);
    process.kill(process.pid, 'SIGKILL');
  });
}
