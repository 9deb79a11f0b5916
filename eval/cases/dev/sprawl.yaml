billing:
  - Take the `ledger_lock` advisory lock before calling `post_entries`.
  - Amounts are stored in minor units, never as floats.
  - A refund must reuse the idempotency key of its charge.
  - Error `E4012` from the gateway means the merchant id is missing.
  - Invoice numbers may have no gaps, so void an invoice instead of deleting it.
deploy:
  - Run `make drain` before restarting a worker.
  - Never deploy on the last working day of the month.
  - A rollback needs the previous image tag from `releases.json`.
  - Feature flags must be created in staging first.
  - The canary has to run for 20 minutes before promotion.
search:
  - Reindex into a new alias and swap; never reindex in place.
  - Synonym changes only take effect after `bin/reload-analyzers`.
  - Queries longer than 1024 terms are rejected by the cluster.
  - The `sku` field must stay a keyword, or exact lookups break.
  - Bulk requests over 8 MB time out at the proxy.
database:
  - Create indexes with `CONCURRENTLY` on any table in production.
  - Set `lock_timeout` to 3s in every migration.
  - Reports must read from the replica, not the primary.
  - A column is dropped one release after its last use.
  - The `audit_events` table is append-only.
mobile:
  - Bump `versionCode` by hand before every store upload.
  - A white screen at launch means `API_ORIGIN` is unset.
  - Push certificates are renewed by Imogen each February.
  - Screenshots for the store must come from the demo account.
  - Clear the bundler cache after changing any font.
email:
  - Every template needs a plain-text part.
  - Test sends go only to addresses at `sink.example`.
  - Hard bounces are never retried.
  - The provider allows 14 messages a second.
  - Unsubscribe links must work without a login.
