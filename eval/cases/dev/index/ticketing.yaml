# Written for this project, and model-labelled.
Shipped and in flight:
  - note: seat-map.md
    is: finished
    title: Seat map rewrite
    hook: canvas seat map replaced the SVG one, shipped 2026-02-11, old component deleted
    body: The canvas seat map went live for all venues on 2026-02-11. The SVG component was deleted the next week. Nothing is left to do.
  - note: vat-rounding.md
    is: finished
    title: VAT rounding bug
    hook: one-cent differences on group orders, fixed in PR 412 and closed
    body: Group orders differed by one cent from their invoices. PR 412 fixed it and was merged on 2026-01-20. Finance confirmed the totals, and the ticket is closed.
  - note: node-upgrade.md
    is: finished
    title: Node 22 upgrade
    hook: all five services moved from Node 18, finished in March
    body: All five services run Node 22 since 2026-03-09. The upgrade is complete.
  - note: wallet-passes.md
    is: finished
    title: Wallet passes
    hook: Apple and Google wallet tickets launched for the spring season
    body: Both wallet passes launched on 2026-03-02. The launch review found no follow-up work.
  - note: logo-swap.md
    is: finished
    title: Logo swap
    hook: new logo rolled out across site, emails and PDF tickets; done
    body: The new logo is on the site, in the emails and on PDF tickets. Design signed it off on 2026-01-15.
  - note: search-spike.md
    is: finished
    title: Search spike
    hook: compared two engines for event search, write-up delivered, spike closed
    body: The two-day spike ended on 2026-02-03 with a write-up for the product team. It is closed.
  - note: queue-outage.md
    is: finished
    title: January queue outage
    hook: waiting room dropped buyers for 40 minutes; all postmortem actions completed
    body: The waiting room dropped buyers for 40 minutes on 2026-01-08. The three postmortem actions were completed by 2026-01-30.
  - note: csv-export.md
    is: finished
    title: Organiser CSV export
    hook: attendee export added to the organiser dashboard and released
    body: The attendee export was released on 2026-02-24. The organisers who asked for it have been told.
  - note: flaky-checkout.md
    is: finished
    title: Flaky checkout test
    hook: traced to a shared fixture, fixed, 200 green runs since
    body: The checkout test shared a fixture with the basket test. It has its own now, and passed 200 runs in a row. Resolved.
  - note: cookie-banner.md
    is: finished
    title: Cookie banner
    hook: replaced with the in-house one, vendor contract ended
    body: The in-house banner replaced the vendor's on 2026-04-01, and the contract has ended.
  - note: venue-import.md
    is: finished
    title: Riverside venue import
    hook: one-off import of 14,000 past bookings, completed and reconciled
    body: The 14,000 past bookings of the Riverside venue were imported and reconciled on 2026-03-18.
  - note: dark-mode.md
    is: finished
    title: Dark mode
    hook: abandoned after the April review, branch deleted
    body: The April review decided against dark mode. The branch was deleted and the ticket closed.
  - note: ledger-move.md
    is: rule
    title: Ledger migration
    hook: finished in February; never write to `orders_old`, auditors read it
    body: "The ledger moved to the new tables on 2026-02-17. Never write to `orders_old`: the auditors read it as a frozen record."
    rule: never write to `orders_old`
  - note: webhook-fix.md
    is: rule
    title: Double charge fix
    hook: shipped; payment webhooks arrive twice, so every handler must be idempotent
    body: The double charge was fixed on 2026-03-05. The provider delivers webhooks more than once, so every handler must be idempotent.
    rule: every handler must be idempotent
  - note: gift-cards.md
    is: stale
    title: Gift cards
    hook: designed, not built yet
    body: "Designed on 2026-01-12. Update 2026-04-20: all four phases are built, and gift cards are on sale."
    description: Plan and status of gift cards
    old: not built
    new: all four phases
  - note: resale.md
    is: stale
    title: Resale market
    hook: shipped 2026-05-06, PR 530 merged
    body: Fans can resell a ticket at face value. PR 530 was merged and shipped on 2026-05-06.
    description: Resale at face value, PR 530 open as of 2026-04-28
    old: "530 open"
    new: merged
  - note: hold-time.md
    is: stale
    title: Basket hold
    hook: seats are held for 15 minutes (set 2026-01-10)
    body: Since 2026-05-12, seats in a basket are held for 8 minutes.
    description: How long a basket holds its seats
    old: "15 minutes"
    new: "8 minutes"
  - note: scanner.md
    is: stale
    title: Door scanner
    hook: works online only
    body: The scanner app keeps the guest list on the device, and works without a connection.
    description: The app that staff use at the door
    old: online only
    new: without a connection
    undated: true
  - note: sms.md
    is: stale
    title: SMS reminders
    hook: sent through Textline
    body: Reminders are sent through Textline, the day before an event.
    description: SMS reminders are sent through Pingo
    old: Pingo
    new: Textline
    undated: true
  - note: season-pass.md
    is: open
    title: Season passes
    hook: "in progress: pricing merged, renewals still to build"
    body: Pricing was merged on 2026-05-04. Renewals are still to be built.
  - note: access-audit.md
    is: open
    title: Accessibility audit
    hook: started 2025-06, waiting for the auditor's report
    body: The audit started in June 2025. We are still waiting for the auditor's report.
Working here:
  - note: feedback_small-prs.md
    is: rule
    title: Small pull requests
    hook: the user wants one concern for each pull request
    body: The user asked for one concern in each pull request, after a large one took a week to review.
    rule: one concern for each pull request
  - note: on-sale-freeze.md
    is: rule
    title: On-sale freeze
    hook: no deploys in the hour before a big on-sale
    body: Do not deploy in the hour before a big on-sale. A restart empties the waiting room.
    rule: no deploys in the hour before
  - note: reference_dashboards.md
    is: open
    title: Dashboards
    hook: sales and error graphs are in Grafana, folder Box Office
    body: Sales and error graphs are in Grafana, in the folder Box Office.
  - note: promo-codes.md
    is: pruned
    title: Promo codes
    hook: in progress
    body: Promo codes shipped on 2025-09-14.
  - note: old-staging.md
    is: pruned
    title: Old staging box
    hook: notes on the retired staging server
    body: The old staging server was switched off in 2025.
