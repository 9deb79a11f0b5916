#!/usr/bin/env bash
# Installs the last commit as a user would, and tries the command and the library. Needs the npm registry.
# Usage: scripts/try-install.sh [NODE_BINARY...]
set -euo pipefail

nodes=()
for given in "${@:-node}"; do
  found=$(command -v "$given") || { echo "$given is not a program. Give the paths of Node binaries." >&2; exit 2; }
  nodes+=("$("$found" -p process.execPath)")
done

work=$(mktemp -d)
log=$work/log
exec 3>&1 >"$log" 2>&1
finish() {
  if [ $? -eq 0 ]; then rm -rf "$work"; else { tail -n 30 "$log"; echo "Failed. The files are in $work."; } >&3; fi
}
trap finish EXIT
export npm_config_audit=false npm_config_fund=false npm_config_prefer_offline=true

# `setup` asks these what is installed already. The stand-ins answer that nothing is.
mkdir "$work/stand-ins"
for name in claude crontab launchctl systemctl; do
  printf '#!/bin/sh\necho "no crontab for you" >&2\nexit 1\n' >"$work/stand-ins/$name"
  chmod +x "$work/stand-ins/$name"
done

# Runs a command with no access to the user's API key, memory, state or timers.
isolated() { env -i PATH="$work/stand-ins:$PATH" HOME="$PWD/home" TMPDIR="$PWD" "$@"; }

try_command() {
  mkdir home memory
  echo '# Memory' >memory/MEMORY.md
  echo 'Staging runs Postgres 15.' >memory/staging.md
  isolated "$1" demo >demo.txt
  grep 'Always save the game in slot 3' demo.txt
  { isolated "$1" check memory || [ $? -eq 1 ]; } >check.txt
  grep 'staging.md' check.txt
  isolated "$1" run memory --offline
  grep 'staging.md' memory/MEMORY.md
  isolated "$1" check memory
  isolated "$1" report memory --format html >report.html
  grep '<style' report.html
  echo '{"hook_event_name":"SessionStart"}' | isolated "$1" hook memory >hook.json
  grep 'made 1 change' hook.json
  isolated "$1" setup --dry-run >setup.txt
  grep 'SessionEnd' setup.txt
  [ ! -e home/.claude/settings.json ]
}

try_library() {
  cat >use.mts <<'TS'
import { check, type DreamResult, dream, MemdreamError } from 'memdream';

const result: DreamResult = await dream('memory', { offline: true });
// @ts-expect-error This line would compile if the package shipped no types.
const cost: string = result.cost;
if (!result.complete || (await check('memory')).findings.length > 0) throw new Error('The dream left work.');
const refusal: unknown = await check('nowhere').catch((error) => error);
if (!(refusal instanceof MemdreamError)) throw new Error('A missing folder was not refused.');
TS
  "$work/clone/node_modules/.bin/tsc" --strict --module nodenext --target es2023 use.mts
  isolated node use.mjs
}

git clone "$(dirname "$0")/.." "$work/clone"
cd "$work/clone"
npm ci --ignore-scripts
npm pack --pack-destination "$work"
tarball=$(echo "$work"/*.tgz)
url=git+file://$work/clone
documented=$(grep -m 1 '^npm pack git+URL' docs/install.md)

for node in "${nodes[@]}"; do
  (
    bin=$(mktemp -d "$work/bin.XXXXXX")
    ln -s "$node" "$bin/node"
    PATH=$bin:$(dirname "$node"):$PATH
    for source in "$tarball" "$url"; do
      cd "$(mktemp -d "$work/local.XXXXXX")"
      npm install --prefix . "$source"
      try_command node_modules/.bin/memdream
      try_library
      echo "ok  Node $(node -v)  npm install ${source/$work/…}" >&3
    done
    cd "$(mktemp -d "$work/global.XXXXXX")"
    npm_config_prefix=$PWD/prefix sh -c "${documented/git+URL/$url}"
    try_command prefix/bin/memdream
    ls prefix/lib/node_modules/memdream/dist/command/hook-"$(node -v)"-*.cache
    echo "ok  Node $(node -v)  $documented" >&3
  )
done
