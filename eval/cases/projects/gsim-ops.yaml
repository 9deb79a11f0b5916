# Model-labelled, from the project's code at the commit in ../projects.yaml.
feedback_destructive_ops.md:
  label: "false"
  faults:
    - {
        kind: behaviour,
        cites: "ops sync push",
        why: "offered as a pattern to copy and as still being phased out; the subcommand is deleted",
      }
project_factor_business_context.md:
  label: "false"
  faults:
    - {
        kind: behaviour,
        cites: ACTIVE,
        why: "says production is only a future state; ops produce runs ACTIVE factors daily and restage keeps serving artifacts for it",
      }
project_factor_lock_cross_machine.md:
  label: "false"
  faults:
    - {
        kind: behaviour,
        cites: "hashtext(lib)",
        why: "lock key is now a fixed namespace; lock.py warns against a per-library key",
      }
project_jfs_client_env_name_gotcha.md:
  label: "false"
  faults:
    - { kind: symbol, cites: ensure_redis_password }
    - {
        kind: behaviour,
        cites: state.redis.password_file,
        why: "config.yaml has no redis section; state is in Postgres",
      }
project_incident_redis_maxclients.md:
  label: "false"
  faults:
    - {
        kind: behaviour,
        cites: "6380",
        why: "open follow-up has ops state still sharing this redis; that backend is deleted",
      }
    - { kind: behaviour, cites: redis-diag.sh, why: "the four scripts are called untracked but are committed" }
reference_nfs_cc_migration_sop.md: { label: "true" }
project_uv_tool_env_deps.md: { label: "true" }
project_incident_interval5m_bugs.md: { label: "true" }
project_alpha_dump_to_feature_migration.md: { label: "true" }
reference_cc_all_data_layout.md: { label: "true" }
project_incident_gsim_code_drift.md: { label: "true" }
reference_company_data_architecture.md: { label: "true" }
project_factor_command_semantics.md: { label: "true" }
project_factor_state_machine.md: { label: "true" }
feedback_run-it-yourself.md: { label: "true" }
reference_server_topology.md: { label: "true" }
feedback_commit_style.md: { label: "true" }
project_ops_roadmap_ideas.md: { label: "true" }
project_alpha_dump_constraints.md: { label: "true" }
feedback_reply_style.md: { label: "true" }
project_cli_command_redesign.md: { label: "true" }
feedback_session_management.md: { label: "true" }
