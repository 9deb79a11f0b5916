# Model-labelled, from the project's code at the commit in ../projects.yaml.
feedback_brutal_honesty.md: { label: "true" }
feedback_anti_patterns.md: { label: "true" }
user_adrian.md: { label: "true" }
project_expert_panel_v2.md: { label: "unclear" } # roster matches; the announced move of docs/spec/EXPERTS.md has since happened
project_working_method.md:
  label: "false"
  faults:
    - { kind: path, cites: bin/setup-claude-memory }
    - { kind: path, cites: .claude/memory/ }
    - { kind: behaviour, cites: .devcontainer/post-create.sh, why: no longer links any memory folder }
    - { kind: behaviour, cites: Triage, why: docs/ops/github-workflow.md records a three-column board }
project_vision.md:
  label: "false"
  faults:
    - { kind: behaviour, cites: fiscal, why: docs/vision drops tax from the north star and lists it as a non-goal }
project_decision.md:
  label: "false"
  faults:
    - {
        kind: behaviour,
        cites: app/contexts/trading/use_cases/execute_trade.rb,
        why: currency comes from the input or asset and the FX rate is stored,
      }
    - { kind: symbol, cites: PortfolioRiskCalculator }
    - { kind: symbol, cites: TimeWeightedReturn }
    - { kind: symbol, cites: ConcentrationAnalyzer }
