# Model-labelled, from the project's code at the commit in ../projects.yaml.
fuyao-integration.md:
  label: "false"
  faults:
    - { kind: path, cites: backtest-factors.ts }
    - { kind: path, cites: optimize-params }
    - { kind: path, cites: explore-alert-rules }
chip-distribution-feature.md:
  label: "false"
  faults:
    - {
        kind: behaviour,
        cites: REFERENCE_RULE_IDS,
        why: "chip rules are R13/R14, not R18/R19; the set also holds R08 and R11",
      }
    - { kind: behaviour, cites: factorWeights, why: "chip weight is 0 in two presets" }
_archived/frontend-refactor-2026-08.md:
  label: "false"
  faults:
    - { kind: symbol, cites: StatsHeader }
project-architecture.md:
  label: "false"
  faults:
    - { kind: path, cites: app/ocr/page.tsx }
    - { kind: path, cites: aiPrompt.ts }
    - { kind: path, cites: xinjiePrompt.ts }
    - { kind: path, cites: sync-hsgt }
    - { kind: path, cites: AiScreenPanel }
    - { kind: path, cites: northbound }
    - { kind: path, cites: analyze }
    - { kind: path, cites: sector-stocks, never: true }
    - { kind: symbol, cites: NorthboundFlow }
    - { kind: behaviour, cites: alertRules.ts, why: "14 rules, not 12" }
    - { kind: behaviour, cites: prisma/schema.prisma, why: "30 models, not 14" }
    - { kind: behaviour, cites: store/scanner-store.ts, why: "persist version is 10" }
alert-rules-refactor-plan.md:
  label: "false"
  faults:
    - { kind: behaviour, cites: buyIds, why: "R08 and R11 are no longer in the set" }
    - {
        kind: behaviour,
        cites: RULE_RELIABILITY,
        why: "the table has R06 as A and R10 as B; code is the reverse, as the note itself says further down",
      }
review-modal-consolidation.md:
  label: "false"
  faults:
    - { kind: symbol, cites: northbound_flow }
    - { kind: symbol, cites: deepTab }
watchlist-group-feature.md:
  label: "false"
  faults:
    - {
        kind: behaviour,
        cites: elementFromPoint,
        why: "drag position now comes from row midlines; the name survives only in a comment rejecting it",
      }
server-info.md: { label: "unclear" } # cleanup SQL uses daily_bars.ts_code: schema.prisma has tsCode, database/init.sql has ts_code
tscore-feature.md:
  label: "false"
  faults:
    - { kind: behaviour, cites: CRITICAL_SELL_IDS, why: "only R01 and R02; R04 is now a buy rule" }
sync-code-plan.md:
  label: "false"
  faults:
    - {
        kind: behaviour,
        cites: applyRemoteBlob,
        why: "advises blob v2 for new content; the blob is v3 and the next would be v4",
      }
deep-analysis-feature.md:
  label: "false"
  faults:
    - { kind: behaviour, cites: Promise.allSettled, why: "wave one uses Promise.all in both mirrors" }
    - {
        kind: behaviour,
        cites: buildFallbackVerdict,
        why: "a bad key now throws FatalApiError with no fallback verdict",
      }
_archived/accumulation-breakout-survey.md: { label: "true" }
user-git-habits.md: { label: "true" }
changelog-merge-preference.md: { label: "true" }
ten-year-data-scale.md: { label: "true" }
ten-year-consumer-map.md: { label: "true" }
tushare-credits.md: { label: "true" }
ui-text-principles.md: { label: "true" }
