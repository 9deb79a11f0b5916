// Preloaded into the command during the build. It saves the code that was loaded from the cache or compiled since.
const { writeFileSync } = require('node:fs');

process.on('exit', () => {
  const { script, cache } = process.mainModule.exports;
  writeFileSync(cache, script.createCachedData());
});
