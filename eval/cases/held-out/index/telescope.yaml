# Written for this project, and model-labelled.
Pipeline work:
  - note: flat-fields.md
    is: finished
    title: Flat-field rebuild
    hook: all 2025 flats regenerated with the new lamp model, finished 2026-01-22
    body: Every 2025 flat was regenerated with the new lamp model. The last batch finished on 2026-01-22 and passed its checks.
  - note: dr3.md
    is: finished
    title: Data release 3
    hook: catalogue published in February, DOI minted, announcement sent
    body: The catalogue was published on 2026-02-16. The DOI is minted and the announcement went out.
  - note: slurm-move.md
    is: finished
    title: Move to the new cluster
    hook: nightly jobs run on the new cluster, old allocation handed back
    body: The nightly jobs moved on 2026-03-10. The old allocation was handed back a week later.
  - note: header-typo.md
    is: finished
    title: FITS header typo
    hook: misspelt airmass keyword patched in 3,100 files, ticket closed
    body: The airmass keyword was misspelt in 3,100 files. All were patched on 2026-02-05, and the ticket is closed.
  - note: ghost-hunt.md
    is: finished
    title: Ghost images in r band
    hook: traced to a loose baffle, which was refitted; no ghosts since
    body: The ghosts came from a loose baffle. It was refitted on 2026-01-29, and none has been seen since.
  - note: referee.md
    is: finished
    title: Referee reply
    hook: second-round answers sent, paper accepted 2026-04-02
    body: The second-round answers were sent in March. The paper was accepted on 2026-04-02, and the proofs are returned.
  - note: gpu-trial.md
    is: finished
    title: GPU stacking trial
    hook: tried for two weeks in March, dropped, machine returned
    body: The trial ran for two weeks in March 2026 and was dropped. The loaned machine has been returned.
  - note: summer-student.md
    is: finished
    title: Student light-curve viewer
    hook: project handed in and merged, placement over
    body: The viewer was merged on 2025-09-05, the last day of the placement.
  - note: py312.md
    is: finished
    title: Python 3.12 port
    hook: all modules ported and tagged as v4.0
    body: All modules were ported. The result was tagged v4.0 on 2026-03-25.
  - note: disk-full.md
    is: finished
    title: Full scratch disk
    hook: lost one night of reductions in April; night reprocessed, incident closed
    body: The scratch disk filled on 2026-04-11. That night was reprocessed two days later, and the incident is closed.
  - note: proposal.md
    is: finished
    title: Autumn time proposal
    hook: submitted on 2026-03-31, 12 nights awarded
    body: The proposal was submitted on 2026-03-31 and got 12 nights. Nothing more is needed for it.
  - note: docs-site.md
    is: finished
    title: Documentation site
    hook: wiki pages converted and the old wiki switched off
    body: The wiki pages were converted by 2026-02-27, and the old wiki is switched off.
  - note: timestamps.md
    is: rule
    title: Timestamp fix
    hook: done in January; shutter times before 2024 are local time, convert them first
    body: "The camera has written UTC since the fix of 2026-01-13, and the 2024 and 2025 files were corrected. Shutter times before 2024 are local time: convert them first."
    rule: convert them first
  - note: raw-restore.md
    is: rule
    title: Raw archive restore
    hook: completed from tape; `/raw` stays read-only, whatever a script asks for
    body: The restore from tape completed on 2026-02-09. A cleanup script had deleted frames, so `/raw` stays read-only.
    rule: "`/raw` stays read-only"
  - note: astrometry.md
    is: rule
    title: Astrometry refit
    hook: merged and released; chip 7 is mirrored, so its x axis needs flipping
    body: The refit was released on 2026-04-14. Chip 7 is mounted mirrored, so its x axis needs flipping in any new tool.
    rule: x axis needs flipping
  - note: alerts.md
    is: stale
    title: Transient alerts
    hook: planned, no code yet
    body: "Planned on 2026-01-06. Update 2026-05-08: all three stages are written, and alerts go out every night."
    description: Alerts for new transients
    old: no code yet
    new: three stages
  - note: trail-mask.md
    is: stale
    title: Satellite trail mask
    hook: merged 2026-05-11
    body: The mask removes satellite trails before stacking. PR 88 was merged on 2026-05-11.
    description: Trail mask, PR 88 awaiting review (2026-04-30)
    old: awaiting review
    new: merged
  - note: clipping.md
    is: stale
    title: Stack clipping
    hook: "3 sigma, chosen 2025-11-04"
    body: On 2026-04-18 the clipping threshold was changed to 4.5 sigma, which keeps faint sources.
    description: The outlier threshold for stacks
    old: "3 sigma"
    new: "4\\.5 sigma"
  - note: weather.md
    is: stale
    title: Weather feed
    hook: blocked on an API key since 2026-02-02
    body: The key arrived on 2026-03-15, and the feed has been read every minute since.
    description: Weather feed, blocked on an API key since 2026-02-02
    old: blocked on
    new: every minute
  - note: previews.md
    is: stale
    title: Preview images
    hook: written as JPEG
    body: Previews are written as PNG, one for each chip. No other format is written.
    description: Quick-look images for the observers
    old: JPEG
    new: PNG
    undated: true
  - note: darks.md
    is: stale
    title: Dark frames
    hook: taken every morning
    body: Dark frames are taken every morning, after the dome closes.
    description: Dark frames are taken only once a week
    old: once a week
    new: every morning
    undated: true
  - note: dr4.md
    is: open
    title: Data release 4
    hook: "in progress: photometry done, validation not started"
    body: The photometry was done on 2026-05-02. Validation has not started.
  - note: fringing.md
    is: open
    title: Fringing in z band
    hook: open since 2025-03, cause unknown
    body: First seen in March 2025. The cause is still unknown.
Conventions:
  - note: feedback_units.md
    is: rule
    title: Units
    hook: the user wants units on every plot axis
    body: The user asked for units on every plot axis, even in quick checks.
    rule: units on every plot axis
  - note: embargo.md
    is: rule
    title: Embargo
    hook: partner data stays private for 18 months
    body: Data from partner nights must stay private for 18 months.
    rule: stays private for 18 months
  - note: dr2.md
    is: pruned
    title: Data release 2
    hook: in preparation
    body: Data release 2 was published on 2025-02-10.
  - note: old-guider.md
    is: pruned
    title: Old guider
    hook: quirks of the previous guide camera
    body: The previous guide camera was removed in 2025.
