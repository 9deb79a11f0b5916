# TypeScript, with notes in English that the repository tracks.
commits:
  - say: Start the shop
    submodule: vendor/ui-kit
    write:
      .gitignore: "node_modules/\n.env\n"
      .gitmodules: "[submodule \"ui-kit\"]\n\tpath = vendor/ui-kit\n\turl = ../ui-kit.git\n"
      package.json: "{\n  \"scripts\": {\n    \"test\": \"vitest run\",\n    \"seed:demo\": \"tsx tools/seed.ts --demo\",\n    \"build\": \"vite build\"\n  }\n}\n"
      CHANGELOG.md: "# Changes\n"
      dist/app.js: "console.log('built');\n"
      tools/seed.ts: "export const products = ['mug', 'cap'];\n"
      tools/export-orders.ts: "export function exportOrders() {\n  return 'id,total';\n}\n"
      src/tax.ts: "export function vatFor(net: number) {\n  return Math.round(net * 0.2);\n}\n"
      src/mail/receipt.ts: "export function sendReceipt(to: string) {\n  return post('/mail', { to, template: 'receipt' });\n}\n"
      src/mail/templates.ts: "export const templates = ['receipt', 'refund'];\n"
      src/basket.ts: "export function addLine(lines: string[], sku: string) {\n  return [...lines, sku];\n}\n"
      src/price.ts: "export function legacyRound(cents: number) {\n  return Math.floor(cents);\n}\nexport function total(lines: number[]) {\n  return legacyRound(lines.reduce((a, b) => a + b, 0));\n}\n"
      src/config.ts: "export const isDev = process.env.DEBUG_BUILD === '1';\nexport const paymentKey = process.env.STRIPE_TOKEN;\n"
      src/retry.ts: "export const MAX_ATTEMPTS = 3;\nexport function shouldRetry(attempt: number) {\n  return attempt < MAX_ATTEMPTS;\n}\n"
      src/session.ts: "// Sessions last 30 minutes.\nexport const SESSION_MINUTES = 30;\n"
      src/audit.ts: "export function audit(event: string) {\n  console.log(event);\n}\n"
      apps/web/src/hooks/useSync.ts: "export function useSync() {\n  const zoom = useRef(1);\n  return zoom;\n}\n"
      apps/web/src/lib/db.ts: "import { Pool } from 'pg';\nexport const pool = new Pool({ max: 10 });\n"
      apps/web/src/Chips.tsx: "export const Chips = () => <ul className=\"chips\" />;\n"
  - { say: Add the agent's notes, memory: .claude/memory }
  - say: Group the billing code
    move: { src/tax.ts: src/billing/tax.ts, src/basket.ts: src/cart.ts }
  - say: Move billing and mail into packages
    move: { src/billing: packages/billing, src/mail: packages/mail }
  - say: Drop the order export and the demo seed
    remove: [tools/export-orders.ts, tools/seed.ts, dist]
    replace:
      {
        package.json: ["    \"seed:demo\": \"tsx tools/seed.ts --demo\",\n", ""],
        .gitignore: [".env", ".env\ndist/\n.cache/"],
      }
  - say: Round totals to the nearest cent
    write:
      src/price.ts: "export function total(lines: number[]) {\n  return Math.round(lines.reduce((a, b) => a + b, 0));\n}\n"
      CHANGELOG.md: "# Changes\n\n- Removed legacyRound.\n"
  - say: Rename the environment variables
    write:
      {
        src/config.ts: "export const isDev = process.env.APP_DEV === '1';\nexport const paymentKey = process.env.PAYMENT_KEY;\n",
      }
  - say: Show sizes on a ruler
    remove: [apps/web/src/Chips.tsx]
    write:
      {
        apps/web/src/Ruler.tsx: "export function Ruler({ sizes }) {\n  return <input type=\"range\" max={sizes.length} />;\n}\n",
      }
    replace: { apps/web/src/hooks/useSync.ts: [zoom, zoomRef] }
  - {
      say: "Add gift cards (#148)",
      write: { src/gift.ts: "export function redeem(code: string) {\n  return code.length === 12;\n}\n" },
    }
  - { say: "Log slow searches, to look into #212", write: { src/search.ts: "export const SLOW_MS = 800;\n" } }
  - { say: "Add the wish list (#301)", write: { src/wishes.ts: "export const wishes = new Set<string>();\n" } }
  - say: Tune the limits
    replace: { src/retry.ts: ["= 3", "= 5"], src/session.ts: ["= 30", "= 120"] }
untracked:
  .env: "APP_DEV=1\n"
  dist/app.js: "console.log('built');\n"
stale:
  project_vat:
    {
      kind: moved,
      cites: src/tax.ts,
      now: packages/billing/tax.ts,
      note: "VAT is worked out in src/tax.ts | `vatFor` in `src/tax.ts` works out VAT on the net price.",
    }
  project_receipts:
    {
      kind: moved,
      cites: src/mail/receipt.ts,
      now: packages/mail/receipt.ts,
      note: "Where receipts are sent | Receipts are sent by `sendReceipt` (`src/mail/receipt.ts:2`).",
    }
  project_mail-folder:
    {
      kind: moved,
      cites: src/mail/,
      now: packages/mail/,
      note: "Where mail code belongs | The list of mail templates, like all mail code, is under `src/mail/`.",
    }
  project_basket:
    {
      kind: moved,
      cites: src/basket.ts,
      now: src/cart.ts,
      old: "is in `src/basket",
      new: "src/cart\\.ts",
      note: "Adding to the basket | `addLine` is in `src/basket.ts`, and returns a new array.",
    }
  project_order-export:
    {
      kind: path,
      cites: tools/export-orders.ts,
      old: "orders are exported by",
      note: "The monthly export | For the accountant, orders are exported by `tools/export-orders.ts`.",
    }
  project_rounding:
    {
      kind: symbol,
      cites: legacyRound,
      old: "goes through `legacyRound",
      note: "Rounding of totals | Every total goes through `legacyRound` in `src/price.ts`.",
    }
  project_payment-key:
    {
      kind: variable,
      cites: STRIPE_TOKEN,
      old: "is read from `STRIPE_TOKEN",
      new: PAYMENT_KEY,
      note: "The payment key | The payment key is read from `STRIPE_TOKEN`.",
    }
  project_demo-data:
    {
      kind: script,
      cites: "seed:demo",
      old: "filled with `npm run seed:demo",
      note: "Demo data | A new database is filled with `npm run seed:demo`.",
    }
  project_gift-cards:
    {
      kind: merge,
      cites: "#148",
      old: "still open",
      note: "Gift cards | Gift cards are in PR #148, which is still open.",
    }
  project_retries:
    {
      kind: behaviour,
      cites: src/retry.ts,
      old: "at most 3",
      new: "5|five",
      note: "Retries | `shouldRetry` in `src/retry.ts` allows at most 3 attempts.",
    }
  # The comment in the code still agrees with this note.
  project_login-length:
    {
      kind: behaviour,
      cites: SESSION_MINUTES,
      old: "lasts 30",
      new: "120|two hours|2 hours",
      note: "How long a login lasts | A login lasts 30 minutes (`SESSION_MINUTES` in `src/session.ts`).",
    }
sound:
  project_sync-hook: "The sync hook | `useSync` is in `hooks/useSync.ts`. It keeps `zoom` in a ref that starts at 1."
  project_pool: "The database pool | Import the pool from `@/lib/db`. It has at most 10 connections (`db.ts:2`)."
  reference_ui-kit: "Code that is not ours | Buttons come from `vendor/ui-kit/src/Button.tsx`. The pool's defaults are in pg's own `lib/defaults.js`."
  project_local-files: "Files that are not committed | The build writes `dist/app.js` and `.cache/index.json`. Local settings go in `.env`."
  project_ruler: "The size picker | `Ruler.tsx` replaces `Chips.tsx`. It is a range input."
  project_dev-flag: "Development mode | Use `APP_DEV`, not `DEBUG_BUILD`."
  project_work-log: "Work log | ## 2026-01-08\n\n- Wrote `tools/export-orders.ts`, and fixed a typo in `src/mail/templates.ts`."
  project_slow-search: "Slow search | Issue #212 (open): search is slow for long queries."
  project_wish-list: "The wish list | Merged #301; open: two glitches in the heart icon. It began as commit `9f3c2ab`, squashed on merging."
  feedback_logging: "No console.log in the audit trail | The user asked that `src/audit.ts` never use `console.log`.\n\n**Why:** the host drops standard output."
