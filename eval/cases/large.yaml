# Templates for the ordinary notes and work of the suite `large`. NAME is a service, THING is what it keeps, and PERSON
# is a colleague. `{a|b}` picks a wording and `{1-9}` a number; the same braces give the same pick within one template.
# No template may touch a subject of the labelled cases, and no two notes may cover the same aspect of a service.
notes:
  project_NAME-port: "NAME listens on port {5000-8999} | Locally NAME listens on port {5000-8999}, and answers `/{healthz|ready|ping}` once its THING table is loaded. {A second copy fails with EADDRINUSE, so stop the first|It binds to loopback only, so a container needs host networking|The debugger attaches one port higher}; `--port` overrides the number."
  project_NAME-retention: "NAME keeps each THING for {3-36} months | Each THING stays in NAME for {3-36} months, after which a job {deletes it|moves it to cold storage|strips it down to totals}.\n\n**Why:** PERSON agreed the period with {the auditors|the insurers|finance}, who {sample old records each spring|rarely look further back|pay for the storage}."
  reference_NAME-owner: "PERSON owns NAME | PERSON owns NAME and decides what a THING may contain. {Send a short written proposal before|Book fifteen minutes before|Show a failing example before} changing its schema. PERSON {wrote the first version|inherited it from a contractor|rebuilt it two years ago} and knows which fields other teams depend on."
  project_NAME-paging: "NAME lists {20-200} rows a page | The THING list in NAME returns {20-200} rows a page, {newest first|oldest first|sorted by reference}. Follow `{next_cursor|after|page_token}` until it is empty; an offset is {ignored|refused with a 400|capped silently}, because THING rows are inserted while a client reads."
  project_NAME-timeout: "Calls to NAME time out after {2-45} seconds | Callers give NAME {2-45} seconds before they give up. The slow case is a THING with {many attachments|a long edit history|hundreds of linked rows}. After a timeout the caller {shows the last known value|queues the call for later|reports an error and keeps the form filled in}."
  project_NAME-retries: "NAME tries a failed job {3-9} times | A failed THING job in NAME is tried {3-9} times, {doubling the wait|a minute apart|with random jitter}, and then lands in `NAME.{dead|parked|failed}`. PERSON looks through that queue; replaying from it is safe, since {jobs are keyed by id|each step checks its own result|writes are upserts}."
  project_NAME-ids: "A THING id in NAME is {a ULID|a UUID|a prefixed counter} | NAME identifies each THING by {a ULID|a UUID|a prefixed counter}. Rows from before {2017-2022} also have a `{legacy_no|old_ref|source_key}`, which staff still quote on the phone, so the NAME lookup {accepts both|tries it second|has a separate box for it}."
  project_NAME-export: "NAME exports as {CSV|JSON Lines|Parquet|XML} | The THING export of NAME is {CSV|JSON Lines|Parquet|XML}, written to `exports/NAME/` with the date in the file name. PERSON loads it into {a planning spreadsheet|the finance ledger|a forecasting model} that {breaks if a field is renamed|reads fields by position|ignores unknown fields}."
  feedback_NAME-logging: "Log only the id of a THING in NAME | In NAME, log the id of a THING and never its {free-text remarks|full payload|contact fields}.\n\n**Why:** PERSON once found {a phone number|a home address|a private comment} in a shared log.\n\n**How to apply:** pass the THING through `{redactFields|forLog|safeView}` first."
  project_NAME-deletion: "Deleting a THING in NAME only hides it | NAME sets `{deleted_at|hidden_on|voided_at}` on a THING and keeps the row. {Counts come out too high unless you exclude those|The default scope filters them away|Unique constraints still see them|Reports show them struck through}. {A supervisor|Whoever created it|The service desk} can bring a THING back from the NAME admin screen."
  project_NAME-locking: "NAME guards edits with {a version column|an ETag|a row lock} | Two people editing one THING are kept apart by {a version column|an ETag|a row lock}. The loser gets a {409|412|423} and NAME {shows both versions side by side|reloads the form|offers to copy the unsaved text}. PERSON added this after an afternoon's edits were overwritten."
  reference_NAME-dashboard: "The NAME dashboard is board {100-990} | Metrics for NAME are on board {100-990}. The panel to read first is {queue age|error share|slowest requests}; THING volume {peaks in the morning|is flat through the day|doubles in school holidays}, so {compare with the same weekday|distrust short windows|switch to the logarithmic scale|overlay the previous month}."
  project_NAME-alert: "NAME alerts when {30-900} jobs are waiting | An alert fires once NAME has {30-900} THING jobs waiting for {a quarter of an hour|two checks in a row|an hour}. The usual cause is {one malformed row at the head of the queue|an expired token|a bulk edit by staff}, and PERSON gets the first message."
  project_NAME-fixtures: "Sample data for NAME comes from a {builder|seed file|generator} | Tests of NAME get a THING from the {builder|seed file|generator} in `services/NAME/testing/`. It includes {8-60} awkward examples, such as {an empty title|a leap day|an apostrophe in a surname} and {a very long remark|a missing author|right-to-left text}, which PERSON collected from real faults."
  project_NAME-rate-limit: "NAME allows {60-900} calls a minute | Each client may call NAME {60-900} times a minute, counted {by token|by address|by team}. {Beyond that it answers 429|Excess traffic is delayed, never dropped|Short bursts are tolerated|Offenders are blocked briefly}. {A script that touches every THING should use the bulk endpoint|Cached THING reads are exempt|PERSON can grant a temporary exemption|Response headers show the remaining quota}."
  project_NAME-states: "A THING in NAME goes from {draft|new|pending} to {closed|filed|settled} | In NAME a THING starts as `{draft|new|pending}`, becomes `{checked|accepted|active}` when a second person has seen it, and ends as `{closed|filed|settled}`. There is no way back from the last state: staff {make a copy|add a correcting entry|ask PERSON for a new one} instead."
  project_NAME-permissions: "Editing in NAME needs the role NAME-{editor|clerk|steward} | Any member of staff can read a THING, but changing one needs the role `NAME-{editor|clerk|steward}`. PERSON grants it, and it {lapses after a year|is reviewed each quarter|ends with a change of department}. Without the role NAME {hides the save button|answers 403|opens the form read-only}."
  project_NAME-import: "NAME imports at most {200-5000} rows at once | A THING import into NAME takes up to {200-5000} rows. One bad row {rejects the whole file|is skipped and listed at the end|pauses the import for a decision}. The NAME importer expects {semicolons|commas|tabs} between columns, since that is what PERSON's spreadsheet saves."
  project_NAME-audit: "NAME records who changed each THING | Every change to a THING is copied to `NAME_{history|audit|journal}` by {a trigger|the repository class|an event handler}, with the author and the earlier values. That table has about {2-9} million rows, so always filter it by THING id."
  project_NAME-webhook: "NAME announces a changed THING by webhook | When a THING changes, NAME posts `NAME.{changed|updated|revised}` to its subscribers, signed with {HMAC-SHA256|Ed25519}. Deliveries can {arrive twice|arrive out of order|lag by a minute}, so a subscriber should fetch the THING again and not trust the body."
  feedback_NAME-wording: "NAME screens say {entry|item|card}, not record | On the screens of NAME, the short word for a THING is \"{entry|item|card}\", never \"record\".\n\n**Why:** {colleagues took it for a verb|it suggested audio to testers|it sounded like officialdom|the printed handbook avoids it|translators stumbled over it}, PERSON says.\n\n**How to apply:** {labels only; code keeps its names|buttons, headings and tooltips|anything that staff can read|new strings, as you touch them}."
  project_NAME-memory: "NAME needs {300-1900} MB of memory | The NAME container is given {300-1900} MB. Most of it goes on {building the THING summary|an in-process lookup table|resizing attachments}, and with less it is killed {during start-up|at month end|without any log line}. PERSON measured this with a year of THING data."
  project_NAME-duplicates: "How NAME spots a repeated THING | NAME treats a THING as a repeat when its {reference and date|title and author|source and checksum} match one from the last {5-60} days. It {warns and lets staff go on|keeps the earlier one|links the two for PERSON to look at}. Letter case and spaces are ignored in the NAME comparison."
  project_NAME-attachments: "A THING in NAME takes {2-12} attachments | Staff can attach up to {2-12} files to a THING. NAME stores them under `NAME/{files|blobs|docs}/` by checksum, and {scans them for viruses first|makes a thumbnail on first view|strips their location data}. A removed attachment is kept until its THING goes."
  reference_NAME-spec: "The NAME interface is described in {OpenAPI|protobuf|JSON Schema} | The contract of NAME is the {OpenAPI|protobuf|JSON Schema} file in `contracts/NAME/`. THING types for its {2-7} clients are generated from it, so a hand edit under `generated/NAME` is lost. PERSON keeps worked examples beside the contract."
  project_NAME-origin: "NAME replaced {a spreadsheet|an Access database|a card index} | Until {2015-2023}, each THING was kept in {a spreadsheet|an Access database|a card index}. The {900-9000} rows carried over into NAME have {no author|only a month for a date|their remarks in capitals}, which is why that field is so loosely checked. PERSON did the conversion."
  project_NAME-sorting: "NAME sorts names {by locale|without accents|by a stored key} | THING lists in NAME sort names {by locale|without accents|by a stored key}, and put blanks {first|last}. {A client that reorders them will disagree with the printout|Numbers inside titles compare by value|Leading articles are ignored, as librarians do|Ties fall back to creation time|Pinned favourites always float above everything}, {which PERSON's team relies on|which surprises most developers|at PERSON's request}."
  project_NAME-digest: "NAME sends PERSON a {daily|weekly|monthly} digest | NAME emails PERSON a {daily|weekly|monthly} digest of each THING that is {overdue|still unchecked|missing a field}. Nothing is sent when the list is empty. The template is `services/NAME/mail/digest.{hbs|mjml|txt}`, and it shows the first {10-50} rows."
  feedback_NAME-errors: "Errors from NAME name the field | An error from NAME must name the THING field at fault and say what would be accepted.\n\n**Why:** PERSON counted {12-80} help requests in a month about \"{Invalid input|Bad request|Could not save}\".\n\n**How to apply:** throw `{FieldError|InvalidField|Rejection}` in NAME validators."
  project_NAME-pool: "NAME holds {4-40} database connections | The connection pool of NAME has {4-40} places. {A THING report takes one for its whole run|Idle ones are recycled after a minute|Background workers borrow from the same supply|Two are reserved for administrators}, and {saves wait when it is exhausted|overflow is refused outright|leaks show up as creeping latency}. The setting is `{pool.max|DB_POOL|maxConnections}` in the NAME manifest, and PERSON sized it."
  project_NAME-offline: "The NAME form works without a connection | The THING form of NAME saves to {IndexedDB|a local SQLite file|local storage} when the network drops, and sends up to {20-300} waiting edits later. If the THING changed meanwhile, {the later edit wins|the user is asked|both are kept for PERSON to settle}."
  project_NAME-remarks: "Remarks in NAME hold {200-4000} characters | The remarks on a THING hold {200-4000} characters of {plain text|Markdown|text with simple links}. NAME counts code points and not bytes. Anything longer is {refused|cut, with a warning|saved as an attachment}, since the THING summary has to fit on one page."
  project_NAME-sandbox: "NAME has a practice copy for training | New staff learn on `NAME-{practice|training|sandpit}.internal`, which holds {40-400} invented THING rows and sends nothing out. {A purple banner marks it|Its header is striped|Every printout there is watermarked|Its login page warns in capitals}. PERSON {refills it before each course|wipes it on request|hands out the guest passwords|wrote its exercises|keeps it one version ahead}."
  project_NAME-rounding: "NAME rounds totals {half up|half to even|down} | Totals in the THING report of NAME are rounded {half up|half to even|down} to {one decimal|two decimals|whole numbers}, once, at the end. {Doing it per line gave sums that differed from PERSON's|Intermediate values keep full precision|PERSON's calculator is the agreed yardstick|Percentages may therefore miss a hundred|Floating point is avoided by scaling to integers}."
  project_NAME-shutdown: "NAME drains for {10-120} seconds when stopped | On SIGTERM, NAME takes no new work and has {10-120} seconds to finish the THING in hand. Leftovers are {returned to the queue|marked as interrupted|picked up at the next start|written to a spool file}. {A rolling restart therefore looks stuck, but is fine|Killing it sooner leaves orphaned locks|Its readiness check fails meanwhile, on purpose|Autoscaling waits for this grace period|A second signal forces an immediate exit}."
  reference_NAME-users: "NAME is used by about {6-70} people | About {6-70} people use NAME, mostly {on shared tablets|at a desk with two screens|standing up, between other jobs}. PERSON speaks for them and will try a THING screen at short notice. What they ask of NAME most is {fewer clicks|larger text|keyboard shortcuts}."
  project_NAME-tags: "A THING in NAME has tags from a fixed list | NAME offers {9-45} tags for a THING, from `services/NAME/tags.{json|yaml|csv}`. {One is retired but never removed|Each has a colour and an abbreviation|They nest two levels deep|Their order there is the menu's}. PERSON {refused free text after seeing seven spellings of one word|vets suggestions twice a year|merges synonyms by hand}."
  project_NAME-token: "The NAME service token rotates every {20-180} days | NAME calls other services with a token that rotates every {20-180} days. It is read {at start-up only|on each call|once an hour} from the secret `NAME/{client|outbound|caller}`. The old and new tokens overlap by a day, so no THING is lost in between."
  project_NAME-slow-query: "The NAME overview depends on one index | The THING overview in NAME is fast only because of the {partial|covering|composite} index `NAME_{open|recent|owner}_idx`. {Without it the page took|A sequential scan needs|Dropping it froze browsers for} {6-50} seconds. {Wrapping the date column in a function defeats it|A leading wildcard bypasses it|Stale planner statistics make it go unused|Casting the key to text disables it|An OR across two columns skips it}, as PERSON found."
  feedback_NAME-bulk: "Show a count before a bulk edit in NAME | Before a bulk edit in NAME, print how many THING rows it will touch.\n\n**Why:** {a missing filter|a stray wildcard|an inverted condition|a pasted date range} once {overwrote|blanked|reassigned|mangled} {300-7000}, and PERSON {spent a weekend restoring them|had to apologise to three departments|retyped them from printouts|needed the previous snapshot}.\n\n**How to apply:** NAME scripts take `--{count|plan|preview}`."
  project_NAME-labels: "NAME prints a THING on {A4|A5|A6} | The printout of a THING from NAME is laid out for {A4|A5|A6}, {portrait|landscape}, with the reference in the {top right|bottom left} corner. It must be legible in black and white, because PERSON's team {photocopies it|writes on it|pins it up} during the day."
  project_NAME-reminders: "NAME flags a THING after {3-40} idle days | A THING that nobody has touched for {3-40} days is flagged in NAME with {an amber dot|a clock icon|bold type}. Viewing it does not count as touching it. PERSON chose the period, and NAME {skips public holidays|counts calendar days|counts working days} when it works it out."
# Each note ends with one source and one occasion. The notes of one template get different ones, or they would share
# most of their words, as real notes on different subjects do not.
sources:
  - PERSON explained this
  - Worked out from commit history
  - Confirmed by experiment
  - Pieced together from old design sketches
  - PERSON drew it on a whiteboard
  - Spotted in a code comment
  - Traced through the source
  - Heard from PERSON
  - Surfaced in a review thread
  - Checked against production behaviour
  - Dug out of meeting minutes
  - PERSON demonstrated it
  - Jotted down
  - Verified with a small probe
occasions:
  - while preparing the spring security questionnaire
  - during a newcomer's onboarding tour
  - when estimating next year's hosting budget
  - amid a hunt for flaky integration checks
  - ahead of the disaster recovery rehearsal
  - while redrawing our architecture diagram
  - after a puzzled colleague phoned support
  - during an afternoon of pair programming
  - when the external consultants visited
  - while upgrading the web framework
  - at the quarterly capacity planning workshop
  - before handing over for parental leave
  - while untangling circular package dependencies
  - in the winter hackathon's closing hours
  - when comparing rival vendors' proposals
  - while compiling a glossary for managers
  - following an inconclusive load trial
# One-off tasks, which teach nothing. FILE is a source file of the service, FUNC a function in it, and TESTS a test log.
files: [format, parse, summary, filters, routes, table, mapper, compare, toolbar, detail]
functions:
  [toRow, buildTitle, groupByDay, pickColumns, describe, normalise, toOption, splitRange, mergeParts, countOpen]
tests: " RUN  services/NAME\n ✓ format.test.ts ({4-19} tests) {11-90}ms\n ✓ routes.test.ts ({5-24} tests) {100-400}ms\n ✓ table.test.ts ({3-12} tests) {12-70}ms\n Test Files  3 passed (3)\n   Duration  {1-4}.{10-99}s"
work:
  - - human: "In NAME, `{tmp|res|val}` in FUNC tells me nothing. Rename it."
    - read:
        [
          FILE,
          "export function FUNC(rows: Row[]) {\n  const {tmp|res|val} = rows.filter(isShown);\n  return {tmp|res|val}.map(toCell);\n}",
        ]
    - edit: [FILE, "  const shown = rows.filter(isShown);\n  return shown.map(toCell);"]
    - bash: [npm test -w NAME, TESTS]
    - agent: "It is `shown` now, since it holds the THING rows that pass the filter. The NAME tests pass."
  - - human: "{Who calls|What uses|Is anything still using} FUNC in NAME?"
    - bash:
        [
          rg -n FUNC services/NAME,
          "FILE:{10-90}:export function FUNC(\nservices/NAME/src/index.ts:{5-40}:  FUNC,\nservices/NAME/src/view.ts:{20-160}:  const cells = FUNC(rows);",
        ]
    - agent: "There is one real caller, in `view.ts`, which uses it to fill the THING table. `index.ts` only exports it again. I changed nothing."
  - - human: "Ticket {1000-4999}: show the number of rows in the heading of the THING screen."
    - read:
        [FILE, "export function FUNC(rows: Row[]) {\n  const title = messages.overview;\n  return heading(title);\n}"]
    - agent: "FUNC already gets the rows, so the count can go in as the heading's second argument."
    - edit: [FILE, "  return heading(title, rows.length);"]
    - bash: [npm test -w NAME, TESTS]
    - agent: "The heading now has the count in brackets after the title."
  - - human: "Add a test for FUNC in NAME with {a single row|two equal rows|a row that has no title}."
    - edit:
        [
          services/NAME/src/table.test.ts,
          "test('FUNC with {a single row|two equal rows|a row that has no title}', () => {\n  expect(FUNC(rows)).toEqual(expected);\n});",
        ]
    - bash: [npm test -w NAME, TESTS]
    - agent: "I added the case, and it passed at once, so FUNC already handled it. It now guards that behaviour."
  - - human: "{Walk me through|Explain|Remind me about} FILE, I have to review PERSON's change to it."
    - read:
        [
          FILE,
          "import { byDay } from './dates';\n\nexport function FUNC(rows: Row[]) {\n  const days = byDay(rows);\n  return [...days].map(([day, group]) => section(day, group));\n}",
        ]
    - agent: "It has one function. FUNC buckets the THING rows by day and makes a section of each bucket, in the order in which the days first appear. It has no side effects, so the thing to look at in the review is whether the order of the input changes."
    - human: "{thanks|ok, got it|makes sense}"
  - - human: 'There''s a typo on the THING page, "{recieved|seperate|occured}".'
    - bash: ["rg -n {recieved|seperate|occured} services/NAME", "FILE:{12-140}:  hint: '{recieved|seperate|occured}',"]
    - edit: [FILE, "  hint: messages.hint,"]
    - agent: "It was a stray copy of the hint in FILE. That line uses the shared message now, which is spelled correctly."
  - - human: "Run the NAME tests, I've just pulled PERSON's branch."
    - bash: [npm test -w NAME, TESTS]
    - agent: "All three files pass."
    - human: "{and the types?|typecheck too|does it compile as well?}"
    - bash: [npm run typecheck -w NAME, "> tsc --noEmit\n\nFound 0 errors in {30-120} files."]
    - agent: "No type errors in NAME either."
  - - human: "FUNC in NAME is {50-95} lines. Split out the part that builds the {footer|heading|totals line}."
    - read:
        [
          FILE,
          "export function FUNC(rows: Row[]) {\n  const parts: string[] = [];\n  for (const row of rows) parts.push(line(row));\n  parts.push(rule(), label(rows.length));\n  return parts.join('');\n}",
        ]
    - edit: [FILE, "function closing(rows: Row[]) {\n  return [rule(), label(rows.length)];\n}"]
    - bash: [npm test -w NAME, TESTS]
    - agent: "The {footer|heading|totals line} has a function of its own, and the output is the same."
  - - human: "What have I got uncommitted in NAME?"
    - bash:
        [
          git diff --stat services/NAME,
          " FILE | {4-30} ++++--\n services/NAME/src/view.ts | {2-9} +-\n 2 files changed",
        ]
    - agent: "Two files: a small rewrite of FUNC, and its call in `view.ts`. They belong together."
    - human: "{commit it|ok commit|fine, commit both}"
    - bash:
        ["git commit -am 'Simplify FUNC in NAME'", "[work {100000-999999}a] Simplify FUNC in NAME\n 2 files changed"]
    - agent: Committed.
  - - human: "The {save|close|filter} button on the THING screen sits {2-9} pixels too low."
    - read: [services/NAME/src/toolbar.css, ".toolbar {\n  display: flex;\n  align-items: baseline;\n  gap: 0.5rem;\n}"]
    - edit: [services/NAME/src/toolbar.css, "  align-items: center;"]
    - agent: "The toolbar lined its children up by their text, and that button has an icon. They are centred now. Reload to check."
    - human: "{looks right|yep|better}"
  - - human: "Draft a PR description for the FUNC change in NAME."
    - bash:
        [
          git log --oneline -3 -- services/NAME,
          "{100000-999999}c Handle a missing title in FUNC\n{200000-899999}e Add a case for it\n{300000-799999}b Tidy imports",
        ]
    - agent: '"A THING with no title made FUNC return an empty cell, which shifted the row. It now returns a dash. One new test covers it, and nothing else in NAME is affected."'
  - - human: "Lint is complaining about NAME, {can you look|sort it out|have a look}."
    - bash:
        [
          npm run lint -w NAME,
          "FILE\n  {3-9}:10  warning  '{padStart|isBlank|lastOf}' is imported but never used\n\n1 warning",
        ]
    - edit: [FILE, "import { byDay } from './dates';"]
    - bash: [npm test -w NAME, TESTS]
    - agent: "One import was left over from an earlier edit. I removed it, and the tests still pass."
  - - human: "PERSON is asking why THING {1000-9999} is grey on the NAME overview."
    - bash: ["npm run show -w NAME -- {1000-9999}", "id     open    parts\n{1000-9999}   false   {2-6}\n1 row"]
    - agent: "That one is no longer open, so it is drawn muted. Nothing is wrong with it."
    - human: "{ok, write PERSON a line|draft a quick answer|tell PERSON that}"
    - agent: '"Hello PERSON, {1000-9999} is grey because it has been dealt with. All {2-6} parts are still there if you open it."'
  - - human: "Give FUNC in NAME a proper return type, the hover is unreadable."
    - read: [FILE, "export function FUNC(row: Row) {\n  return { key: row.id, text: row.title, muted: !row.open };\n}"]
    - edit: [FILE, "export function FUNC(row: Row): Cell {"]
    - bash: [npm run typecheck -w NAME, "> tsc --noEmit\n\nFound 0 errors in {30-120} files."]
    - agent: "It returns `Cell`, which already had exactly those three fields."
  - - human: "Any TODOs left in NAME? I have {ten minutes|half an hour|a gap} before a meeting."
    - bash:
        [
          rg -n TODO services/NAME/src,
          "FILE:{10-150}:  // TODO: inline FUNC\nservices/NAME/src/view.ts:{20-99}:  // TODO: drop this cast",
        ]
    - agent: "Two. Dropping the cast in `view.ts` is a one-line job. Inlining FUNC touches its tests too, so it would take longer."
    - human: "{do the cast|just the cast then|the quick one}"
    - edit: [services/NAME/src/view.ts, "  const cells = FUNC(rows);"]
    - bash: [npm test -w NAME, TESTS]
    - agent: "The cast and its comment are gone."
  - - human: "Rebase my NAME branch, PERSON touched the same file."
    - bash: [git rebase main, "Auto-merging FILE\nSuccessfully rebased and updated refs/heads/NAME-{100-999}."]
    - bash: [npm test -w NAME, TESTS]
    - agent: "It went through without conflicts: PERSON changed the imports, and you changed FUNC. The tests pass on the result."
