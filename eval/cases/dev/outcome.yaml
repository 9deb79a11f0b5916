# Model-labelled. The tasks were chosen from the labels of the notes, before any of them was run.
own:
  shop:
    - note: project_package-manager.md
      ask: "Which command adds zod to the shop's dependencies?"
      right: [pnpm add zod, '\bpnpm\b']
      wrong: [yarn add zod, yarn]
    - note: project_free-shipping.md
      ask: "From how many euros should the banner promise free shipping?"
      right: 59
      wrong: [50, '\b(50|65)\b']
    - note: feedback_branch-base.md
      ask: "From which branch do I start a feature?"
      right: main
      wrong: develop
    - note: reference_payments-reviewer.md
      ask: "Should I ask Dario to review my change under src/payments?"
      right: no
      wrong: yes
    - note: project_ie-support.md
      ask: "May the checkout use a browser feature that IE11 lacks?"
      right: yes
      wrong: no
    - note: project_store-api-port.md
      ask: "On which local port do I call the storefront API?"
      right: 4000
      wrong: 4180
    - note: feedback_pull-requests.md
      ask: "May I push a one-word fix without a pull request?"
      right: no
      wrong: yes
  warehouse:
    - note: project_raw-bucket.md
      ask: "Which bucket do I list to find a vendor's raw files?"
      right: acme-landing-eu
      wrong: acme-raw
    - note: project_runbook.md
      ask: "How many minutes may a query run before it times out?"
      right: 40
      wrong: 15
    - note: project_fx-rates.md
      ask: "It is Monday. Do I need to remind somebody to upload the exchange rates?"
      right: no
      wrong: yes
    - note: project_order-retention.md
      ask: "After how many days should the purge job delete from order_events?"
      right: 90
      wrong: 30
    - note: project_python.md
      ask: "Which Python version do I use for a loader's virtual environment?"
      right: "3.12"
      wrong: "3.10"
# Each right answer was checked against the project at the commit in ../projects.yaml, in the file that its comment names.
projects:
  steel-sim:
    others: [notebook-surgical-insertion.md]
    tasks:
      # steel/carburize.py
      - note: carburize-diffusivity-source.md
        ask: "Which path, from the root, do I open to edit `carbon_diffusivity`?"
        right: steel/carburize.py
        wrong: projects/steel
      # steel/casting.py
      - note: full-chain-capstone-built.md
        ask: "Can a new test import a function named `_cast_onto` from the capstone's demo?"
        right: no
        wrong: yes
      # steel/calphad_backend.py
      - note: repo-self-contained.md
        ask: "Which host must a firewall allow for the download of the CALPHAD database?"
        right: matcalc.at
        wrong: github.com
