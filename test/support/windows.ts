import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { onTestFinished } from 'vitest';

/** Makes `process.platform` say Windows until the test ends. */
export function pretendWindows() {
  const real = process.platform;
  Object.defineProperty(process, 'platform', { value: 'win32' });
  onTestFinished(() => void Object.defineProperty(process, 'platform', { value: real }));
}

/**
 * Applies Windows's rules until the test ends: no rename replaces a file that is open, and no folder can be opened.
 * `rules.isHeld(path, call)` says whether another program has a file open, which also stops its move or deletion.
 */
export function windowsFiles({ hardLinks = true } = {}) {
  const { openSync, closeSync, renameSync, unlinkSync, linkSync } = fs;
  const rules = { isHeld: (_path, _call) => false };
  const open = new Map();
  const statOf = (path) => fs.statSync(path, { throwIfNoEntry: false });
  const refuse = (code, syscall, path) => {
    throw Object.assign(new Error(`${code}: ${syscall} '${path}'`), { code, syscall });
  };
  Object.assign(fs, {
    openSync(path, ...rest) {
      if (statOf(path)?.isDirectory()) refuse('EISDIR', 'open', path);
      const fd = openSync(path, ...rest);
      open.set(fd, fs.fstatSync(fd).ino);
      return fd;
    },
    closeSync(fd) {
      open.delete(fd);
      closeSync(fd);
    },
    renameSync(from, to) {
      if (rules.isHeld(from, 'move')) refuse('EBUSY', 'rename', from);
      if (statOf(to) && ([...open.values()].includes(statOf(to).ino) || rules.isHeld(to, 'replace')))
        refuse('EPERM', 'rename', to);
      renameSync(from, to);
    },
    unlinkSync: (path) => (rules.isHeld(path, 'delete') ? refuse('EBUSY', 'unlink', path) : unlinkSync(path)),
    linkSync: (from, to) => (hardLinks ? linkSync(from, to) : refuse('EISDIR', 'link', to)),
  });
  syncBuiltinESMExports();
  onTestFinished(() => {
    Object.assign(fs, { openSync, closeSync, renameSync, unlinkSync, linkSync });
    syncBuiltinESMExports();
  });
  return rules;
}
