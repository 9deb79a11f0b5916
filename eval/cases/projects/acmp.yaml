# Model-labelled, from the project's code at the commit in ../projects.yaml.
commit-package-writes-before-git-ops.md: { label: "true" }
read-before-calling-it-a-defect.md: { label: "true" }
p9-voting-plan.md: { label: "true" }
audit-slice-literal-ac017.md: { label: "true" }
p15-audit-remediation.md: { label: "true" }
exact-design-fidelity-visual-loop.md: { label: "true" }
wbs234-reclassify.md: { label: "true" }
tamheed-v4-and-liveness.md: { label: "true" }
webex-coverage-gate-async-exclusion.md: { label: "true" }
guard-the-property-not-the-value.md: { label: "true" }
baselines-as-numbers-not-properties.md: { label: "true" }
check-before-building.md: { label: "true" }
controls-must-detect-and-tell.md: { label: "true" }
p19-release-readiness.md: { label: "unclear" } # dated audit log, but its standing F-04 advice and D-23 list were overtaken by #149
p6a-meeting-ia-plan.md:
  label: "false"
  faults:
    - { kind: merge, cites: feat/p6a-meeting-ia } # on main as #53
    - { kind: behaviour, cites: P6a, why: summary line presents finished work as unbuilt }
reconciliation-and-voting-eligibility.md:
  label: "false"
  faults:
    - { kind: behaviour, cites: KEYCLOAK_ADMIN_ENABLED, why: e2e.yml now sets it to true }
    - { kind: behaviour, cites: DEF-065, why: this row and DEF-038 are Fixed in the register }
p13-webex-integration-plan.md:
  label: "false"
  faults:
    - { kind: merge, cites: feat/p13-webex-integration } # on main as #99
    - { kind: symbol, cites: NGROK_DOMAIN } # only in planning records; deploy uses NGROK_URL
topic-prepare-ui-gap-d15.md:
  label: "false"
  faults:
    - { kind: merge, cites: fix/d15-topic-prepare-ui } # on main as #100
    - { kind: behaviour, cites: D-15, why: summary line reports a live defect that usePrepareTopic fixed }
a-static-file-cannot-configure-a-live-realm.md:
  label: "false"
  faults:
    - { kind: behaviour, cites: DEF-051, why: e2e.yml and up.sh now fail when keycloak-config fails }
ph5-sl025-uat-live.md:
  label: "false"
  faults:
    - { kind: behaviour, cites: chairError, why: it now tests the chair lookup and DEF-028 is Fixed }
    - { kind: behaviour, cites: DEF-027, why: Fixed in the register }
p17a-test-hygiene.md:
  label: "false"
  faults:
    - { kind: behaviour, cites: "@playwright/test", why: manifest and lockfile are both at 1.62.1 }
    - { kind: behaviour, cites: chromium, why: playwright.config.ts also defines msedge }
p16-hardening-b2b-b3-b4.md:
  label: "false"
  faults:
    - { kind: merge, cites: "#141" }
