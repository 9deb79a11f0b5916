#!/usr/bin/env node
// Runs the bundled command. The build copies this file to dist/src/cli/main.js.
const { existsSync, readFileSync } = require('node:fs');
const { createRequire } = require('node:module');
const { join } = require('node:path');
const { Script } = require('node:vm');

const filename = join(__dirname, '..', '..', 'command', 'memdream.js');
// Compiled code suits only the Node that made it. Any other Node compiles the source, which is slower.
// A hook has a cache of its own, because it loads sooner without the code of the other commands.
const name = process.argv[2] === 'hook' ? 'hook' : 'check';
const cache = join(filename, '..', `${name}-${process.version}-${process.platform}-${process.arch}.cache`);
const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
const script = new Script(readFileSync(filename, 'latin1'), { filename, cachedData });

module.exports = { script, cache };
script.runInThisContext()(createRequire(filename), filename);
