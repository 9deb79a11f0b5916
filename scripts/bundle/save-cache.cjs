// Preloaded into the command during the build. It saves the code that was loaded from the cache or compiled since.
const { writeFileSync } = require('node:fs');

// A slow run sets a flag, and V8 would then refuse the cache at every start.
require('node:v8').setFlagsFromString = () => {};
// A hook must wait for the process that it detaches, which would otherwise write into a folder that is being removed.
require('node:child_process').ChildProcess.prototype.unref = () => {};

process.on('exit', () => {
  const { script, cache } = process.mainModule.exports;
  writeFileSync(cache, script.createCachedData());
});
