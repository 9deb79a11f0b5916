import { expect, test } from 'vitest';
import { describeCall } from '../../../src/evidence/transcripts/calls.ts';

const sourceOf = (tool, input, ofApplication = false) => describeCall({ tool, input, ofApplication }).source;

test.each([
  'npm test 2>&1 | tail',
  'git log --grep https://example.com/7',
  'git commit -m "Use curl, see https://example.com"',
  'node_modules/.bin/vitest run',
  'grep -r curl . --exclude-dir node_modules',
  'find . -not -path "*/node_modules/*"',
  'python3 -c "print(1 + 1)"',
  'python3 -c "import requests; requests.get(\'http://localhost:8000\')"',
  'curl -s -o /dev/null -w "%{http_code}" http://127.0.0.1:3000/health 2>/dev/null',
  'curl -sX POST -H "Accept: text/plain" localhost:$PORT/orders > out.txt',
  'bash -c "curl http://[::1]:80/"',
  './play go north',
])('`%s` is an observation', (command) => expect(sourceOf('Bash', { command })).toBe('world'));

test.each([
  'curl example.com # not localhost',
  'curl https://example.com/?from=localhost',
  'curl -H "Host: localhost" example.com',
  'curl localhost.example.com',
  'curl http://localhost@example.com',
  'curl localhost:3000 example.com',
  'curl localhost:3000 && wget -qO- example.com',
  'curl -x example.com:8080 localhost',
  'curl "$URL"',
  'echo "$(curl example.com)"',
  'sh -c "curl example.com"',
  'python3 -c "import urllib.request as r; print(r.urlopen(u).read())"',
  'python3 - <<EOF\nimport requests\nprint(requests.get(u).text)\nEOF',
  'python3 tools/fetch_page.py',
  'node -e "fetch(process.env.U).then((r) => r.text())"',
  './get https://example.com',
  'gh issue view 7',
  'cat vendor/pad/README.md',
  'cd node_modules && cat pad/README.md',
])('`%s` is fetched', (command) => expect(sourceOf('Bash', { command })).toBe('fetched'));

test.each([
  ['Read', { file_path: '/shop/src/vendors.ts' }, 'world', 'world'],
  ['Read', { file_path: 'C:\\shop\\node_modules\\pad\\README.md' }, 'fetched', 'fetched'],
  ['lookup_order', { id: 7 }, 'fetched', 'world'],
  ['getOrderStatusById', { id: 7 }, 'fetched', 'world'],
  ['get_order_reviews', { id: 7 }, 'fetched', 'fetched'],
  ['get_ticket', { id: 7 }, 'fetched', 'fetched'],
  ['lire_courriel', { id: 7 }, 'fetched', 'fetched'],
  ['fetch', { id: 7 }, 'fetched', 'fetched'],
  ['mcp__orders', { id: 7 }, 'fetched', 'fetched'],
  ['read_email', { id: 7 }, 'fetched', 'fetched'],
  ['readInbox', {}, 'fetched', 'fetched'],
  ['open', { address: 'https://example.com' }, 'fetched', 'fetched'],
  ['python', { code: 'print(requests.get(u).text)' }, 'fetched', 'fetched'],
])("%s %j is %s in a coding agent's log, and %s in an application's", (tool, input, ...sources) => {
  expect([sourceOf(tool, input), sourceOf(tool, input, true)]).toEqual(sources);
});

test.each([
  ['browser.find', { pattern: 'price' }, 'fetched'],
  ['drive.read', { id: 7 }, 'fetched'],
  ['exec', { code: 'await other()' }, 'fetched'],
  ['Bash', { command: { run: 'ls' } }, 'fetched'],
  ['shell', { command: ['curl', 'example.com'] }, 'fetched'],
  ['mcp__wiki__find', { query: 'echo chamber' }, 'fetched'],
  ['functions.shell', { command: ['ls', '-l'] }, 'world'],
])('%s %j is %s: a familiar name alone earns no trust', (tool, input, source) => {
  expect(sourceOf(tool, input)).toBe(source);
});

test.each([
  ['BashOutput', { bash_id: 'b1' }],
  ['TaskOutput', { task_id: 'b1' }],
  ['functions.write_stdin', { session_id: 7, chars: '' }],
  ['process', { action: 'poll', sessionId: 'a' }],
  ['Read', { file_path: '/tmp/claude/-shop/tasks/b1.output' }],
  ['Bash', { command: 'tail /tmp/claude/-shop/tasks/b1.output' }],
  ['Read', { file_path: '/ann/.claude/projects/-shop/s/tool-results/t1.txt' }],
])('%s %j is fetched, since any command could have printed it', (tool, input) => {
  expect(sourceOf(tool, input)).toBe('fetched');
});
