import { agent, human, tool } from '../support/logs.ts';
import { indexed } from '../support/namespace.ts';
import { scripted, turnsIn } from '../support/scripted-model.ts';

const numbered = (length, entry) => Object.fromEntries(Array.from({ length }, (_, i) => entry(i)));
const TIMEOUT = 'Jobs time out after 30 seconds';
const DETAIL = 'It is fed by the web tier and drained by a pool of workers that scales with its depth. ';

/** Topics are asked about from 60 small notes on, and hubs from 40. */
export const NOTES = indexed({
  'staging.md': 'Staging runs Postgres 15.\n',
  'cache.md': 'The cache listens on port 6379.\n',
  'backups.md': 'Backups are kept for 14 days.\n',
  'uploads.md': 'Uploads are retried 3 times: see `RETRY_LIMIT`.\n',
  'pages.md': 'A page has 50 rows: see `src/pages.ts`.\n',
  'oncall.md': 'The pager rotates on Mondays.\n',
  'deploy.md': 'Deploys go out from the main branch.\n\nThe release manager approves each deploy first.\n',
  'shipping.md': 'Deploys go out from main branch.\n\nRollbacks take ten minutes.\n',
  'tags.md': 'Sign every release tag.\n',
  'tags-copy.md': 'Sign every release tag.\n',
  'refunds.md': 'Refunds need one approval.\n',
  'returns.md': 'Refunds need two approvals.\n',
  'push.md': 'Small fixes go straight to main.\n',
  'pnpm.md': 'We use pnpm here.\n',
  'freeze.md': '---\nexpires: 2020-01-06\n---\nNothing ships during the winter freeze.\n',
  'start.md': 'Read [[shipping]], [[tags-copy]], [[postgres-handbook]] and [[release-party]].\n',
  'export.md': '---\ndescription: The export is not built\n---\nThe export is live for everyone.\n',
  'habits.md': '# Habits\n\n- [[oncall]]\n- [[push]]\n- [[pnpm]]\n',
  ...numbered(4, (i) => [`queue-${i}.md`, `Queue ${i}. ${TIMEOUT}. ${DETAIL.repeat(3).trim()}\n`]),
  ...numbered(26, (i) => [`shelf-${i}.md`, `Shelf ${i} holds crate ${100 + i}.\n`]),
  ...numbered(24, (i) => [
    `sessions/run-${i}.md`,
    `# Billing run ${i}\n\nToday ${i} of 90 checks passed.${i % 8 ? '' : ` Never restart \`worker-${i}\` by hand.`}\n`,
  ]),
});

export const RULES = '# Shop\n\nInstall with pnpm.\nNever push to main.\n';

export const CODE = {
  'src/uploads.ts': 'export const RETRY_LIMIT = 5;\n',
  'src/pages.ts': 'export const PAGE_ROWS = 50;\n',
};

export const SESSIONS = {
  monday: [
    human('We upgraded staging to 17.', '2025-11-02T10:00:00Z'),
    human('From now on, take the ledger lock before calling settle().'),
    human('As ever, the pager rotates on Mondays.'),
  ],
  tuesday: [
    human('What is new?', '2025-11-03T10:00:00Z'),
    agent('The cache listens on port 6380 now.'),
    agent('Backups are kept for 30 days now.'),
    tool('Bash', { command: 'npm start' }, 'E_NOCONF: the variable SHOP_REGION is missing', { failed: true }),
    tool('Bash', { command: './stock' }, 'shelf 0 is empty'),
  ],
};

const correction = (note, quote, old, replacement) => ({ note, quote, edits: [{ old, new: replacement }] });

const SCRIPT = {
  corrections: [
    correction('staging.md', 'We upgraded staging to 17', 'Postgres 15', 'Postgres 17'),
    correction('cache.md', 'listens on port 6380', '6379', '6380'),
    correction('backups.md', 'kept for 30 days', '14 days', '30 days'),
    correction('shelf-0.md', 'shelf 0 is empty', 'holds crate 100', 'is empty'),
    correction('uploads.md', 'RETRY_LIMIT = 5', '3 times', '5 times'),
  ],
  confirmations: [
    { note: 'oncall.md', quote: 'the pager rotates on Mondays' },
    { note: 'pages.md', quote: 'PAGE_ROWS = 50' },
  ],
  lessons: [
    {
      note: 'ledger-lock.md',
      quote: 'take the ledger lock',
      text: 'Take the ledger lock before calling `settle()`.',
      asked: true,
    },
    { note: 'errors.md', quote: 'E_NOCONF', text: '`E_NOCONF` means that the variable `SHOP_REGION` is missing.' },
  ],
  duplicates: [
    {
      notes: ['deploy.md', 'shipping.md'],
      repeats: [['Deploys go out from main branch.', 'Deploys go out from the main branch.']],
    },
  ],
  disagreements: [{ 'refunds.md': 'one approval', 'returns.md': 'two approvals' }],
  staleEntries: [
    { note: 'export.md', quote: 'is live', edits: [{ part: 'description', old: 'not built', new: 'live' }] },
  ],
  work: [{ note: 'export.md', finished: 'is live' }],
  retargets: [{ link: 'postgres-handbook', to: 'staging.md' }],
  overlaps: [
    { note: 'push.md', noteQuote: 'go straight to main', ruleQuote: 'Never push to main' },
    { note: 'pnpm.md', noteQuote: 'We use pnpm', ruleQuote: 'Install with pnpm', kind: 'repeats' },
  ],
  also: {
    judge: inventsAtFirst,
    topics: () => ({ episodes: true, topics: [{ title: 'Billing', description: 'About billing' }] }),
    fold: (text) => ({
      episodes: Array.from(text.matchAll(/<note id="(sessions.*?)".*?>(.*?)<\/note>/gs), ([, note, statements]) => ({
        note,
        topic: Number(/\[(\d+)\] Billing:/.exec(text)[1]),
        passing: Array.from(statements.matchAll(/\[(\d+)\] Today/g), ([, number]) => Number(number)),
      })),
    }),
    group: (text) => ({
      hubs: [{ title: 'Queue', notes: Array.from(text.matchAll(/\[(\d+)\] queue-/g), ([, number]) => Number(number)) }],
    }),
    placement: () => ({ placements: [{ note: 1, section: 1 }] }),
    hub: () => ({
      themes: [
        {
          claim: 'Every queue gives a job 30 seconds.',
          quotes: ['queue-0.md', 'queue-1.md'].map((note) => ({ note, quote: TIMEOUT })),
          rank: 1,
        },
      ],
    }),
  },
};

export const answer = scripted(SCRIPT);

/** The judge gives staging.md a version that nobody named, until that proposal is sent back to it. */
function inventsAtFirst(text) {
  const turn = turnsIn(text).find((each) => each.text.includes('We upgraded staging'));
  if (!turn || !text.includes('<note id="staging.md"') || text.includes('Postgres 99')) return {};
  const change = {
    summary: 'Staging was upgraded.',
    evidence: [{ quote: 'We upgraded staging to 17', turn: turn.number }],
    edits: [{ part: 'body', old: 'Postgres 15', new: 'Postgres 99' }],
    wasTrue: true,
    about: 'world',
    basis: 'stated',
  };
  return { changes: [change] };
}
