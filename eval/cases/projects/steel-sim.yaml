# Model-labelled, from the project's code at the commit in ../projects.yaml.
notebook-surgical-insertion.md: { label: "true" }
ferrite-bay-source.md: { label: "true" }
game-slice2-built.md: { label: "true" }
impurity-consequence-built.md: { label: "true" }
cross-composition-validation.md: { label: "true" }
post-triptych-notebook-slice-b-built.md: { label: "true" }
martemper.md: { label: "true" }
repo-self-contained.md: { label: "true" }
slag-ls-validation-built.md: { label: "true" }
yield-case-depth-inversion-built.md: { label: "true" }
deox-recovery-built.md: { label: "true" }
fracture-coupling-built.md: { label: "true" }
carburize-diffusivity-source.md:
  label: "false"
  faults:
    - { kind: moved, cites: projects/steel/carburize.py, now: steel/carburize.py, never: true } # pre-extraction monorepo path
full-chain-capstone-built.md:
  label: "false"
  faults:
    - { kind: symbol, cites: _cast_onto } # became casting.cast_billet_onto in ddfe5b9
