# Model-labelled, from the project's code at the commit in ../projects.yaml.
project_ecosystem_integration_2026-03-15.md:
  label: "false"
  faults:
    - { kind: moved, cites: config/metrics.yaml, now: .config/metrics.yaml }
    - { kind: moved, cites: framings/independent-engineer, now: blocks/framings/software-engineer-at-organvm.md }
project_system_purpose.md: { label: "true" }
feedback_memory_parity.md: { label: "true" }
user_engineering_timeline.md: { label: "true" }
project_three_pillar_strategy_2026-03-24.md: { label: "true" }
project_network_graph_2026-03-17.md: { label: "true" }
project_maddie_ventures_2026-03-24.md: { label: "true" }
project_session_2026-03-25.md: { label: "true" }
project_weekly_rhythm_2026-03-24.md: { label: "true" }
feedback_building_for_others.md: { label: "true" }
reference_openclaw_setup_2026-03-31.md: { label: "true" }
project_outreach_data_gap_2026-03-24.md: { label: "true" }
feedback_outreach_new_contacts.md: { label: "true" }
project_identity_reframe_2026-03-15.md: { label: "true" }
feedback_never_defer_to_human.md: { label: "true" }
feedback_session_handoff_protocol.md: { label: "true" }
project_session_2026-03-21-23.md: { label: "true" }
feedback_validate_before_shipping.md: { label: "true" }
project_session_2026-03-31-s45.md: { label: "true" }
project_quadrant_mask_content_loop_2026-03-30.md: { label: "true" }
