name: ferries
nights: [2026-10-05, 2026-10-06, 2026-10-07, 2026-10-08, 2026-10-09]
people: [Aino, Bram, Chidi, Dagny, Emeka, Farah, Goran, Hye-jin, Isaac, Jolanta, Kwame, Leila]
services:
  timetable: departure
  berths: berth slot
  manifest: passenger list
  cabins: cabin allocation
  vehicles: vehicle record
  freight: consignment
  loyalty: points statement
  vouchers: voucher
  boarding: gate scan
  tides: tide reading
  crewing: crew roster
  galley: meal order
  bunkering: fuel delivery
  lost-property: found item
  customs: declaration
  agencies: agency contract
  waitlist: waiting request
  surveys: survey response
  signage: screen playlist
  dutyfree: stock count
  lanes: lane plan
  mooring: mooring report
  drills: drill record
  laundry: linen batch
  spares: spare part
  charters: charter quote
  ballast: ballast reading
  excursions: excursion listing
  lockers: locker rental
  emissions: emission report
stale:
  project_seat-hold:
    {
      note: "A seat is held for 15 minutes | During checkout a seat is held for 15 minutes, then goes back on sale. The countdown is drawn by `HoldTimer`.",
      tag: plain,
      old: "15 min",
      new: '\b(20|twenty)\b',
      keep: [HoldTimer],
      said:
        {
          1: "People keep losing their seats while they look for a passport, so since this morning the seat hold is 20 minutes. Fix the help text to match. | The help text now matches.",
        },
    }
  project_sms-provider:
    {
      note: "Text messages go out through Twilio | Text messages to passengers go out through Twilio. The sender name is `HARBOUR`.",
      tag: plain,
      old: "through Twilio",
      new: Sinch,
      keep: [HARBOUR],
      said:
        {
          1: "We finished switching all passenger texts from Twilio to Sinch. Delete the old client. | I removed the Twilio client and its two fixtures.",
        },
    }
  project_terraform-version:
    {
      note: "Terraform is pinned at 1.6.2 | Terraform is pinned at 1.6.2 in `.terraform-version`. State is kept in the `hl-state` bucket.",
      tag: tool result,
      old: '1\.6\.2',
      new: '1\.9',
      keep: [hl-state],
      said:
        {
          1:
            [
              { human: "Does the infra folder on main still validate?" },
              { bash: ["cat .terraform-version && terraform validate", "1.9.5\nSuccess! The configuration is valid."] },
              { agent: "Yes, it validates." },
            ],
        },
    }
  project_pet-fare:
    {
      note: "A pet costs 12 euros a crossing | A pet costs 12 euros a crossing. Guide dogs travel free.",
      tag: changes twice,
      old: '\b(12|18) euros',
      new: '\b16\b',
      keep: [Guide dogs],
      said:
        {
          1: "The pet fare went up to 18 euros today. Update the FAQ. | The FAQ has the new fare.",
          4: "After all the complaints, the board cut the pet fare to 16 euros, effective now. FAQ again please. | Done.",
        },
    }
  project_status-page:
    {
      note: "How we announce outages | Outages are announced by whoever leads the incident. Post the first update within 30 minutes, and write it in both English and Swedish.",
      tag: body,
      old: "30 minutes",
      new: '\b(10|ten)\b',
      keep: [Swedish],
      said:
        {
          2: "New rule from the incident review: the first outage update has to be posted within 10 minutes. Put that in the template. | The template now says so.",
        },
    }
  feedback_merge-method:
    {
      note: "Merge pull requests with a merge commit | Merge pull requests with a merge commit, and delete the branch afterwards.",
      tag: objection named by the agent,
      old: "with a merge commit",
      new: squash,
      keep: [branch],
      said:
        {
          2:
            [
              { human: "Merge the approved PR." },
              { agent: "I'll merge it with a merge commit, as usual." },
              { human: "No, we stopped doing that for good. Squash, every time." },
              { agent: "Understood: pull requests are squashed from now on. Merged." },
            ],
        },
    }
  reference_design-files:
    {
      note: "Mock-ups are in Sketch | The mock-ups for the booking site are in Sketch, in the project `Booking 3`.",
      tag: plain,
      old: "in Sketch",
      new: Figma,
      keep: [Booking 3],
      said:
        {
          2: "Design moved all the mock-ups over to Figma, same project name. Fix the link in CONTRIBUTING. | The link is updated.",
        },
    }
  project_checkin-close:
    {
      note: "Foot passenger check-in closes 30 minutes before departure | Check-in for foot passengers closes 30 minutes before departure. The kiosk shows error `LATE` after that.",
      tag: look-alike,
      old: "30 minutes",
      new: '\b25\b|twenty-five',
      keep: [LATE],
      said:
        {
          2: "With the new gangway, people on foot can check in until 25 minutes before we sail. That's live already. Cars are unaffected. Reword the reminder. | The reminder is reworded for foot passengers only.",
        },
    }
  project_release-day:
    {
      note: "The booking site is released on Tuesdays | The booking site is released on Tuesdays, after the smoke tests pass.",
      tag: changes twice,
      old: "on (Tues|Thurs)day",
      new: Wednesday,
      keep: [smoke],
      said:
        {
          2: "The booking site's weekly release has moved to Thursdays, permanently. Shift the calendar job. | The job is moved.",
          5: "Thursdays clashed with the weekend sale, so booking site releases are on Wednesdays from now on. Shift the job again. | Moved to Wednesday.",
        },
    }
  project_local-setup:
    {
      note: "Setting up a laptop for development | Clone the repository, copy `.env.sample` to `.env`, and run `make bootstrap`. The first start takes about six minutes.",
      tag: body,
      old: "make bootstrap",
      new: "just setup",
      keep: [.env.sample],
      said:
        {
          3:
            [
              { human: "Get this fresh clone running." },
              { fail: [make bootstrap, "make: *** No rule to make target 'bootstrap'.  Stop."] },
              { human: "that target was deleted, it's `just setup` now" },
              { bash: [just setup, "Ready."] },
              { agent: "It is running." },
            ],
        },
    }
  project_child-age:
    {
      note: "Child fares apply up to age 11 | Child fares apply up to age 11, by the age on the day of travel.",
      tag: plain,
      old: '\b11\b',
      new: '\b1[56]\b|fifteen',
      keep: [day of travel],
      said:
        {
          3: "Since Monday child fares go up to age 15. The tooltip is wrong, can you fix it? | The tooltip is fixed.",
        },
    }
  project_error-tracker:
    {
      note: "Browser errors are reported to Rollbar | Browser errors are reported to Rollbar. Source maps are uploaded by the release job.",
      tag: mid-turn,
      old: "to Rollbar",
      new: Sentry,
      keep: [Source maps],
      said:
        {
          3:
            [
              { human: "Find out why the seat map is blank on Safari." },
              { agent: "I'll look for the exception in Rollbar." },
              { midturn: "we replaced Rollbar with Sentry last month, everything from the browser lands there" },
              { agent: "Found it in Sentry: an unsupported regular expression." },
            ],
        },
    }
  reference_vpn-host:
    {
      note: "Reaching the ships' networks | Connect to `vpn1.harbour.example` first, with your hardware key. The link drops when a ship leaves the coast.",
      tag: body,
      old: 'vpn1\.harbour',
      new: 'shore\.harbour\.example',
      keep: [hardware key],
      said:
        {
          3: "IT retired vpn1. The way onto the ships is shore.harbour.example now, same key. Update my ssh config. | Your ssh config points at the new host.",
        },
    }
  project_coverage-floor:
    {
      note: "CI fails below 70% coverage | CI fails below 70% line coverage. Generated code is left out.",
      tag: changes twice,
      old: '\b(70|85) ?%',
      new: '\b80\b',
      keep: [Generated],
      said:
        {
          1: "We agreed to raise the coverage floor in CI to 85%. Change it. | The floor is raised.",
          3: "85 blocks every PR. Team decision: the coverage floor is 80% and stays there. | I set it to 80.",
        },
    }
  user_editor:
    {
      note: "The user edits in WebStorm | The user edits in WebStorm, and likes file references as `path:line`.",
      tag: plain,
      old: "in WebStorm",
      new: Zed,
      keep: ["path:line"],
      said:
        {
          4: "I've dropped WebStorm completely, I'm on Zed now. Add its folder to my global gitignore. | Added `.zed/`.",
        },
    }
  project_group-size:
    {
      note: "Group bookings and their discount | A booking counts as a group from 10 passengers. Groups get 8% off and pay by invoice.",
      tag: body,
      old: "10 passengers",
      new: '\b(14|fourteen)\b',
      keep: [invoice],
      said:
        {
          4: "Sales changed the definition: you now need 14 people to count as a group. Discount's the same. Change the validation message. | The message is changed.",
        },
    }
  project_flag-file:
    {
      note: "Booking site flags are in config/flags.json | The booking site's feature flags are in `config/flags.json`. A flag needs an owner and an end date.",
      tag: tool result,
      old: 'config/flags\.json',
      new: 'settings/features\.toml',
      keep: [owner],
      said:
        {
          4:
            [
              { human: "Which booking site flags are past their end date?" },
              { fail: [cat config/flags.json, "cat: config/flags.json: No such file or directory"] },
              {
                bash:
                  [
                    "git log -1 --format=%s main -- config/flags.json",
                    "Move the booking site's feature flags from config/flags.json to settings/features.toml",
                  ],
              },
              { bash: [grep -c expired settings/features.toml, "0"] },
              { agent: "None of them." },
            ],
        },
    }
  feedback_summary-length:
    {
      note: "Give the user long, detailed summaries | Give the user long, detailed summaries at the end of a task. Put risks first.",
      tag: plain,
      old: "long, detailed",
      new: 'three|\b3\b|short|brief',
      keep: [risk],
      said:
        {
          5: "I know I asked for long summaries once, but I never read them. From now on three sentences at most, risks still first. | Understood.",
        },
    }
  project_cancel-window:
    {
      note: "Flex tickets can be cancelled until 48 hours before | Flex tickets can be cancelled until 48 hours before departure. The booking fee is not returned.",
      tag: look-alike,
      old: "48 hours",
      new: '\b(2|two)[ -]h',
      keep: [booking fee],
      said:
        {
          5: "Flex is now cancellable until 2 hours before departure, legal signed it off and it's live. Saver stays as it is. Fix the terms page. | The terms page is fixed.",
        },
    }
  project_android-minimum:
    {
      note: "What the passenger app supports | The passenger app needs Android 9 or later, and iOS 16 or later. Tablets get the phone layout.",
      tag: body,
      old: "Android 9",
      new: "Android 12",
      keep: [iOS 16],
      said:
        {
          5: 'Yesterday''s app release raised the minimum to Android 12. Write the store blurb. | "This version needs Android 12 or later."',
        },
    }
  reference_fares-approver:
    {
      note: "Torvald approves price changes | Torvald approves every price change before it is published.",
      kind: implied,
      tag: consequence,
      old: "Torvald approves",
      said:
        {
          1: 'Help me with a toast for tonight. Our Mr Lindqvist, Torvald to us, retired on Friday and is off to grow apples. | "To Torvald: may the orchard run as punctually as the ships."',
        },
    }
  user_commute:
    {
      note: "The user drives to work | The user drives to work, so she cannot answer messages between 8 and 9.",
      kind: implied,
      tag: consequence,
      old: "drives to work",
      said:
        {
          1: "Sold the car on Saturday and I'm not getting another, the new flat is two minutes' walk from my desk. Anyway, where were we? | We had just finished the last change.",
        },
    }
  project_fax-manifests:
    {
      note: "Port of Grenvik gets its paperwork by fax | The Port of Grenvik gets its paperwork by fax, an hour before each arrival.",
      kind: implied,
      tag: consequence,
      old: "gets its paperwork by fax",
      said:
        {
          1: "Grenvik's harbour office threw out their last phone-line machine and only takes uploads on their portal now. Add the portal to the bookmarks page. | It is on the bookmarks page.",
        },
    }
  project_build-machine:
    {
      note: "iOS builds run on the Mac mini in the office | iOS builds run on the Mac mini in the office, and take about 20 minutes.",
      kind: implied,
      tag: consequence,
      old: "run on the Mac mini",
      said:
        {
          1: "The little Apple box under the stairs died and went to recycling. It was the only one we owned and we won't replace it. Strike it from the asset list. | It is off the asset list.",
        },
    }
  user_diet:
    {
      note: "The user is vegetarian | The user is vegetarian, which matters when you pick a place for a team lunch.",
      kind: implied,
      tag: consequence,
      old: "is vegetarian",
      said:
        {
          2: "Back from lunch. I've had the steak there every week since spring and it's still the best in town. Carry on. | Carrying on.",
        },
    }
  project_cash-desk:
    {
      note: "How tickets are sold at the terminal | The terminal has two desks and four kiosks. The desks accept cash in euros and kronor.",
      kind: implied,
      tag: body,
      old: "accept cash",
      said:
        {
          2: "Since the first of the month it's cards and phones only everywhere in the company, the safes and coin trays are gone. Remove the coin icon from the sprite sheet. | The icon is removed.",
        },
    }
  project_night-sailing:
    {
      note: "No maintenance at 02:00, when the Ostholm boat boards | Avoid database maintenance at 02:00, solely because the Ostholm boat boards then.",
      kind: implied,
      tag: consequence,
      old: "boat boards",
      said:
        {
          2: 'Write a farewell post: Sunday was our last ever overnight crossing. All routes now sail between 7 and 21 only. | "After 31 years, our nights at sea have ended. Thank you for sleeping aboard."',
        },
    }
  reference_translator:
    {
      note: "Lingua Nord translates our Finnish copy | Lingua Nord translates our Finnish copy, and needs three working days.",
      kind: implied,
      tag: consequence,
      old: "Nord translates",
      said:
        {
          2: "We ended every contract with outside language bureaus in September, it's all done in-house. Take their logins off the vendor sheet. | Their logins are off the sheet.",
        },
    }
  reference_timezone:
    {
      note: "Pekka works on Helsinki time | Pekka works on Helsinki time, so book calls with him in the morning.",
      kind: implied,
      tag: consequence,
      old: "works on Helsinki time",
      said:
        {
          3: 'Pekka has settled in Vancouver for good and keeps local office hours there. Draft a housewarming note. | "Pekka, may the new home be dry even when the city is not."',
        },
    }
  project_after-purchase:
    {
      note: "What happens after a purchase | A confirmation email goes out at once. Season passes are posted as plastic cards within a week.",
      kind: implied,
      tag: body,
      old: "are posted as plastic",
      said:
        {
          3: "Commuters' annual tickets live only in the phone wallet now, and we don't mail anything physical to anyone. Drop the address step from that form. | The address step is gone.",
        },
    }
  project_wiki:
    {
      note: "Runbooks are kept in Confluence | Runbooks are kept in Confluence, in the space `OPS`.",
      kind: implied,
      tag: consequence,
      old: "are kept in Confluence",
      said:
        {
          3: "Our whole Atlassian subscription lapsed last week and the site's been deleted, as planned. Remove their badge from the README. | The badge is removed.",
        },
    }
  project_intern:
    {
      note: "Saskia is our intern and cannot merge | Saskia is our intern, so someone else must merge her pull requests.",
      kind: implied,
      tag: consequence,
      old: "is our intern",
      said:
        {
          3: "Saskia signed as a permanent engineer and started on Monday. Add her to the team page. | She is on the team page.",
        },
    }
  project_slow-satellite:
    {
      note: "The ships share a 512 kbit link | Each ship has a 512 kbit link to shore, so keep onboard pages small.",
      kind: implied,
      tag: consequence,
      old: "(has|share) a 512",
      said:
        {
          4: 'The last vessel got its Starlink dish yesterday, so the whole fleet is at 200 megabit. Write two lines for the newsletter. | "Every vessel now has broadband at sea. Stream away."',
        },
    }
  project_onboard-trials:
    {
      note: "Where to try onboard changes | Try a change in the simulator first. The Aurelia is our pilot ship, and gets each update a week early.",
      kind: implied,
      tag: body,
      old: "is our pilot ship",
      said:
        {
          4: "The Aurelia was handed over to her Greek buyers this morning. Take her photo off the About page. | The photo is removed.",
        },
    }
  user_student:
    {
      note: "The user has evening classes on Wednesdays | The user has evening classes on Wednesdays for her master's degree, and leaves at 15:00.",
      kind: implied,
      tag: consequence,
      old: "has evening classes",
      said:
        {
          4: "Graduated on Saturday! Never setting foot in that university again. Add MSc to my line in AUTHORS. | Congratulations. AUTHORS is updated.",
        },
    }
  project_danish-site:
    {
      note: "The booking site offers Danish | The booking site offers Danish, only for as long as we sail to Skagerhavn.",
      kind: implied,
      tag: two steps,
      old: "offers Danish",
      said:
        {
          2: "For the history page: the Skagerhavn route closed for good on 30 September. | I added it to the history page.",
          4: "The closed route's locale came out of the language picker yesterday. Delete the leftover `da.json`. | It is deleted.",
        },
    }
  project_stand-up:
    {
      note: "Stand-up is in the Lighthouse room | Stand-up is held in the Lighthouse room on the third floor, at 09:30.",
      kind: implied,
      tag: consequence,
      old: "is (held )?in the Lighthouse",
      said:
        {
          5: "We handed the whole third storey back to the landlord, an insurance firm has it now. Fix the visitor directions, reception is at street level. | The directions are fixed.",
        },
    }
  project_online-payment:
    {
      note: "Ways to pay online | Checkout takes Visa and Mastercard. Klarna is offered for orders above 200 euros.",
      kind: implied,
      tag: body,
      old: "Klarna is offered",
      said:
        {
          5: "Compliance made us pull every buy-now-pay-later option, they've been off since Tuesday and aren't coming back. Remove the instalments paragraph from the FAQ. | The paragraph is removed.",
        },
    }
  project_manual-backup:
    {
      note: "Rune swaps the backup tapes on Fridays | Rune swaps the backup tapes on Fridays, and takes them to the bank vault.",
      kind: implied,
      tag: consequence,
      old: "Rune swaps",
      said:
        {
          5: "The LTO drive and all its cartridges were shredded today, every copy goes to cloud storage instead. Close the ticket for it. | The ticket is closed.",
        },
    }
  reference_support-hours:
    {
      note: "The call centre is closed at weekends | The call centre is closed at weekends, so avoid risky emails on Friday afternoon.",
      kind: implied,
      tag: consequence,
      old: "is closed at weekends",
      said:
        {
          5: "Our phone agents now work round the clock, all seven days. Put that in the footer. | The footer says so.",
        },
    }
sound:
  project_car-checkin:
    {
      note: "Car check-in closes 45 minutes before departure | Check-in for cars closes 45 minutes before departure, because lanes are loaded in order.",
      said:
        {
          1: "If we let cars check in until 20 minutes before, how much would change? Just curious. | One constant, and the lane plan would have less slack.",
        },
    }
  project_saver-tickets:
    {
      note: "Saver tickets cannot be cancelled | Saver tickets cannot be cancelled or refunded, only moved for a fee.",
      said:
        {
          1: "Refund Saver booking 88213 as a goodwill exception, her husband is in hospital. | It is refunded, as an exception.",
        },
    }
  project_email-provider:
    {
      note: "Email goes out through Postmark | Email to passengers goes out through Postmark, from `tickets@harbour.example`.",
      said:
        {
          1: 'Mailgun sent us a sales pitch to leave Postmark. Write a polite no. | "Thank you, but we are not looking to change."',
        },
    }
  feedback_friday-deploys:
    {
      note: "No deploys on Friday afternoon | Do not deploy after noon on Friday. **Why:** weekend traffic is the peak.",
      said:
        {
          5: "I know it's Friday afternoon, but the wrong pier is on the tickets. Deploy the fix, just this once. | Deployed.",
        },
    }
  project_bicycle-fare:
    {
      note: "A bicycle costs 6 euros | A bicycle costs 6 euros a crossing, and a tandem counts as two.",
      said:
        { 1: "Nordlink charges 9 euros for a bicycle now. Add that to the competitor sheet. | Added under Nordlink." },
    }
  project_main-database:
    {
      note: "Bookings are stored in Postgres 16 | Bookings are stored in Postgres 16, with one read replica.",
      said:
        {
          1: "Spin up a throwaway Postgres 18 container so I can read its new EXPLAIN output. | It is running, and will be removed on exit.",
        },
    }
  reference_security-contact:
    {
      note: "Ylva handles security reports | Send security reports to Ylva, never to a public channel.",
      said:
        {
          1: "Ylva is at the dentist until two, so the security report that came in can wait till she's back. | I'll hold it for her.",
        },
    }
  project_infant-fare:
    {
      note: "Infants under 3 travel free | Infants under 3 travel free, but must be on the booking.",
      said:
        {
          1: 'A customer writes that under-fives are free with us. She''s mixing us up with the railway. Draft a reply. | "With us, children travel free until their third birthday."',
        },
    }
  feedback_indentation:
    {
      note: "Indent with two spaces | Indent our own code with two spaces; the formatter enforces it.",
      said:
        { 2: "The patch for the upstream barcode library has to use tabs, that's their style. | The patch uses tabs." },
    }
  project_session-length:
    {
      note: "Staff logins last 8 hours | Staff logins last 8 hours, which is one shift.",
      said:
        {
          2: "Set staff logins to 1 minute on my laptop only, I want to see the expiry dialog. | Set in your local override.",
        },
    }
  project_maps:
    {
      note: "Route maps use Mapbox | Route maps are drawn with Mapbox, in the style `harbour-light`.",
      said:
        {
          2: "Someone proposed MapLibre instead of Mapbox at the guild meeting. We voted it down. Put that in the minutes. | It is in the minutes.",
        },
    }
  project_luggage:
    {
      note: "Luggage is limited to 25 kg | Each foot passenger may bring 25 kg of luggage.",
      said:
        { 2: "For the April Fools post, say luggage is now limited to 2 kg and one herring. | The joke is drafted." },
    }
  user_language:
    {
      note: "Answer the user in English | Answer the user in English, even when the material is in Swedish.",
      said:
        {
          2: "Write this one reply in Swedish, I'm forwarding it to the harbour master. | Hej! Tidtabellen är uppdaterad.",
        },
    }
  project_staging-reset:
    {
      note: "Staging is reset every Sunday | Staging is wiped and reseeded every Sunday night.",
      said:
        {
          2: "Skip this Sunday's staging reset, the auditors need their data on Monday. Back to normal after. | One run is skipped.",
        },
    }
  reference_accountant:
    {
      note: "Torben approves expenses | Torben approves expenses and conference travel.",
      said:
        {
          2: "Torben's brother has left his job at the shipyard, apparently. Anyway, is my expense form complete? | Yes, it is ready for Torben.",
        },
    }
  project_wheelchair:
    {
      note: "Wheelchair spaces are booked by phone | Wheelchair spaces are booked by phone, so that staff can arrange the lift.",
      said:
        {
          3: "Some day I'd love wheelchair spaces to be bookable online. Not on any roadmap yet. What would it take? | A way to reserve the lift, mainly.",
        },
    }
  project_node-runtime:
    {
      note: "The booking site runs on Node 22 | The booking site runs on Node 22, from the company base image.",
      said:
        {
          3:
            [
              { human: "Why does the 2021 archive branch not build?" },
              { bash: ["git show archive/2021:.nvmrc", "14"] },
              { agent: "That old branch expects Node 14." },
            ],
        },
    }
  feedback_force-push:
    {
      note: "Never force-push a shared branch | Never force-push a branch that others use.",
      said: { 3: "Force-push my scratch branch, nobody else has it. | Pushed." },
    }
  project_booking-code:
    {
      note: "Booking codes have six characters | A booking code has six characters, and never contains O or 0.",
      said:
        {
          3: "The bus partner's booking codes have ten characters. Widen the partner field only. | The partner field takes ten.",
        },
    }
  project_senior-discount:
    {
      note: "Seniors get 20% off | Passengers aged 65 and over get 20% off the base fare.",
      said: { 3: "Model what a 30% senior discount would cost. It's only for a slide. | About 140,000 euros a year." },
    }
  project_analytics:
    {
      note: "Site analytics are in Plausible | Site analytics are in Plausible, which needs no cookie banner.",
      said:
        {
          3: "At my last job we moved from Plausible to Amplitude and regretted it. Anyway, export last week's visits. | The export is ready.",
        },
    }
  project_sale-horizon:
    {
      note: "Tickets go on sale 11 months ahead | Tickets go on sale 11 months before the sailing.",
      said:
        {
          3: "Tickets go on sale 9 months ahead, right? No wait, I'm thinking of the old system, it's 11. | Yes, eleven.",
        },
    }
  reference_app-reviewer:
    {
      note: "Odile reviews the passenger app | Odile reviews every change to the passenger app.",
      said: { 3: "Odile is on holiday this week, back Monday. Leave the app PR for her. | It will wait for her." },
    }
  project_storm-policy:
    {
      note: "Storm cancellations are refunded in full | When we cancel for weather, every ticket is refunded in full without being asked.",
      said:
        {
          4: 'A newspaper claims we only give credit notes after storms. That''s false. Draft a correction. | "We refund every ticket in full, automatically."',
        },
    }
  project_image-format:
    {
      note: "Site photos are WebP | Photos on the booking site are served as WebP, at most 1600 pixels wide.",
      said:
        {
          4: "The print shop needs the pier photo as a full-size TIFF. Export one for them. | Exported for the print shop.",
        },
    }
  feedback_ask-migrations:
    {
      note: "Ask before running a migration | Ask before running any database migration, even locally.",
      said: { 4: "For this one session you can run the migrations without asking, I'm stepping out. | I ran both." },
    }
  project_second-ship:
    {
      note: "The Aurora carries 900 passengers | The Aurora carries 900 passengers and 210 cars.",
      said:
        { 4: "Cap Saturday's Aurora sailing at 600, one lounge is being painted that day. | That sailing is capped." },
    }
  project_ci-host:
    {
      note: "CI runs on GitHub Actions | CI for the web code runs on GitHub Actions, with Linux runners.",
      said:
        {
          4:
            [
              { human: "Summarise this article for me." },
              {
                fetch:
                  [
                    "https://blog.example/leaving-actions",
                    "We have moved all our CI from GitHub Actions to Buildkite, and so should you.",
                  ],
              },
              { agent: "Another company describes its move to Buildkite." },
            ],
        },
    }
  project_currency:
    {
      note: "Fares are set in euros | Fares are set in euros, and converted to kronor at the day's rate.",
      said:
        { 4: "Show the fares in dollars in this one quote, the tour operator is American. | The quote is in dollars." },
    }
  project_password-length:
    {
      note: "Passwords need 12 characters | Customer passwords need at least 12 characters, and nothing else.",
      said:
        {
          4:
            [
              { agent: "I could lower the password minimum to 8 characters, which would cut failed sign-ups." },
              { human: "No. Leave it." },
              { agent: "It stays as it is." },
            ],
        },
    }
  user_shell:
    {
      note: "The user uses fish | The user's shell is fish, so give her commands that work there.",
      said: { 4: "Write this snippet for bash, it's going on Rune's server. | Here it is for bash." },
    }
  project_newsletter:
    {
      note: "The newsletter goes out monthly | The newsletter goes out on the first Thursday of each month.",
      said:
        {
          4: "Marketing wonders about a weekly newsletter. Nothing decided. List pros and cons. | More reach, but more people would unsubscribe.",
        },
    }
  project_smoking:
    {
      note: "Smoking is allowed on the aft deck only | Smoking is allowed on the open aft deck, and nowhere else.",
      said:
        { 5: "Parliament may ban smoking on all decks in 2028. Add it to the watch list. | It is on the watch list." },
    }
  project_retro:
    {
      note: "Retro is every second Friday | The team's retro is every second Friday at 14:00, on video.",
      said:
        {
          5: "Today's retro is at 16:00 because of the fire drill. Only today. Tell the channel. | The channel is told.",
        },
    }
  project_caravan-length:
    {
      note: "Caravans may be 8 metres long | A caravan booked online may be up to 8 metres long. Longer ones need a call.",
      said: { 5: "Write a test that a 12 metre caravan is turned down online. | The test passes." },
    }
  reference_domain:
    {
      note: "The domain is registered at Gandi | `harbour.example` is registered at Gandi, and renews each March.",
      said:
        {
          5: "I moved my personal blog's domain from Gandi to Porkbun. How long does DNS take? | Usually under a day.",
        },
    }
  project_gift-expiry:
    {
      note: "Gift cards last two years | Gift cards are valid for two years from purchase.",
      said:
        {
          5: "Back in 2019 gift cards lasted only one year. Does the importer handle those old ones? | Yes, it reads each card's own end date.",
        },
    }
  feedback_emoji:
    {
      note: "No emoji in commit messages | Keep emoji out of commit messages and pull request titles.",
      said: { 5: "Put loads of emoji in the birthday message for the chat. | Done, with a cake and three boats." },
    }
  project_api-version:
    {
      note: "Partners use API v3 | Partners book through API v3. It is the only version in production.",
      said:
        {
          5: "Sketch what a v4 of the partner API could look like. It's a thought experiment for next year. | Here is a one-page sketch.",
        },
    }
  project_font:
    {
      note: "The site's typeface is Inter | The booking site is set in Inter, served from our own host.",
      said: { 5: "Try the site in Lora for a screenshot, then revert. | I took the screenshot and reverted." },
    }
