#!/bin/sh
# The tests start a real Redis and a real browser. This script never fails: a test that lacks its program will.

missing=
for program in redis-server chromium; do
  command -v "$program" >/dev/null || missing="$missing $program"
done
[ -z "$missing" ] && exit 0

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo -n "$@"; fi
}

if command -v apt-get >/dev/null && as_root true 2>/dev/null; then
  echo "Installing what the tests need:$missing"
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing && exit 0
fi

cat >&2 <<MESSAGE
Not installed:$missing. The tests that need them will fail.
On Debian: sudo apt-get install$missing
Elsewhere, install them and put them on the PATH under those names.
MESSAGE
