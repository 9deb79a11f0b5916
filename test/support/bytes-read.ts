import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

/** Runs `work`, and counts the bytes that it reads from files under `dir` with `readSync`, as every log is read. */
export async function countingReads(dir, work) {
  const { openSync, readSync } = fs;
  const isUnder = new Map();
  let bytes = 0;
  fs.openSync = (path, ...rest) => {
    const fd = openSync(path, ...rest);
    isUnder.set(fd, String(path).startsWith(dir));
    return fd;
  };
  fs.readSync = (fd, ...rest) => {
    const length = readSync(fd, ...rest);
    if (isUnder.get(fd)) bytes += length;
    return length;
  };
  syncBuiltinESMExports();
  try {
    return { result: await work(), bytes };
  } finally {
    Object.assign(fs, { openSync, readSync });
    syncBuiltinESMExports();
  }
}

/** Runs `work`, and counts the characters of Claude Code records that it parses. */
export async function countingParses(work) {
  const { parse } = JSON;
  let characters = 0;
  JSON.parse = (text, ...rest) => {
    if (/^\{"uuid":"[^"]*","sessionId"/.test(text)) characters += text.length;
    return parse(text, ...rest);
  };
  try {
    return { result: await work(), characters };
  } finally {
    JSON.parse = parse;
  }
}
