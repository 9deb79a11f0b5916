ingest:
  - Pause the scheduler with `flowctl pause` before any backfill.
  - Vendor files arrive in Latin-1 and must be converted first.
  - An empty manifest means the upload is still in progress, not that it failed.
  - Partitions are keyed by event time, never by arrival time.
  - Files in `quarantine/` may be deleted only by Renske.
training:
  - Fix the seed in `run.toml` before comparing two runs.
  - Exit code 137 on the shared nodes means the job ran out of memory.
  - Checkpoints older than 45 days are purged unless tagged `keep`.
  - The holdout customers must never appear in a training set.
  - Mixed precision has to stay off for the ranking head.
firmware:
  - Hold the `spi_bus` mutex before touching the flash.
  - Revision C boards need the 1.8 V jumper closed.
  - Never allocate inside an interrupt handler.
  - Release images are signed only on the offline laptop.
  - Three red blinks at boot mean a bad calibration block.
website:
  - Purge the edge cache with `bin/purge --all` after changing a redirect.
  - Every image needs alt text before it is published.
  - Pricing copy must be approved by Thandiwe.
  - Old blog addresses must keep redirecting for good.
  - The hero video may not exceed 2.5 MB.
support:
  - Verify the account owner before changing an email address.
  - Credits above 150 dollars need a second approver.
  - Never paste customer logs into the public tracker.
  - Tickets tagged `legal` go to counsel unanswered.
  - A merged ticket cannot be split again.
network:
  - Lower the TTL to 60 a day before moving a record.
  - Firewall changes are made in `edge-rules`, never in the console.
  - The tunnel drops packets larger than 1380 bytes.
  - Always change the standby router first.
  - The range 10.44.0.0/16 is reserved for the lab.
