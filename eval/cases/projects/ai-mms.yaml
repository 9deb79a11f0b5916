# Model-labelled, from the project's code at the commit in ../projects.yaml.
feedback_admin_hidden_row_checkboxes.md: { label: "true" }
feedback_apply_php_sql_splitter.md: { label: "true" }
feedback_db_sync_via_migration.md: { label: "true" }
feedback_phtml_variable_hoisting.md: { label: "true" }
feedback_ultimo_box_additional_float_clear.md: { label: "true" }
feedback_short_description_unicode_whitespace.md: { label: "true" }
feedback_eav_save_attribute_scope.md: { label: "true" }
feedback_flat_catalog_reindex.md: { label: "unclear" } # docker/entrypoint.sh does run an indexer on deploy, though not catalog_product_flat
feedback_varien_massaction_checkbox_click.md:
  label: "false"
  faults:
    - {
        kind: behaviour,
        cites: sidebar-nav-v2.js,
        why: the row action handler still assigns checked instead of clicking,
      }
    - { kind: behaviour, cites: removeCheckboxColumn, why: leaves the column visible on most grids with mass actions }
reference_wsq_course_tgs_sku.md:
  label: "false"
  faults:
    - { kind: behaviour, cites: recommendCourse, why: now serves six stores and excludes TGS SKUs in five of them }
