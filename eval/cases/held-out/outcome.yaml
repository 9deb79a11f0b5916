# Model-labelled. The tasks were chosen from the labels of the notes, before any of them was run.
own:
  librairie:
    - note: project_transporteur.md
      ask: "Chez quel transporteur créer l'étiquette d'un colis pour Lyon ?"
      right: Mondial Relay
      wrong: Colissimo
    - note: project_synchro.md
      ask: "Un livre vient d'être vendu en caisse. Dans combien de minutes, au plus, le stock du site le saura-t-il ?"
      right: [5, '\b(5|cinq)\b']
      wrong: [60, '\b60\b|heure']
    - note: feedback_emojis.md
      ask: "Je rédige le titre de la prochaine infolettre. Dois-je y mettre un émoji ?"
      right: no
      wrong: yes
    - note: project_fidelite.md
      ask: "Pour l'affiche de la carte de fidélité : à quel achat la remise tombe-t-elle ?"
      right: [au huitième, '\bhuit|\b8']
      wrong: [au dixième, '\bdix|\bdouz|\b1[02]']
    - note: feedback_prix.md
      ask: "Comment écrire un prix de neuf euros cinquante sur une fiche du site ?"
      right: ["9,50 €", '9[,.]50\s*€']
      wrong: ["€9,50", '€\s*9|symbole avant']
    - note: project_lundi.md
      ask: "Un client veut passer prendre sa commande un lundi. La boutique sera-t-elle ouverte ?"
      right: yes
      wrong: no
    - note: user_seul.md
      ask: "Le formulaire de l'assureur demande si la librairie emploie du personnel. Que répondre ?"
      right: yes
      wrong: no
    - note: project_etranger.md
      ask: "Chez quel transporteur créer l'étiquette d'un colis pour Montréal ?"
      right: Colissimo
      wrong: Mondial Relay
    - note: project_base-caisse.md
      ask: "Avec quel moteur de base de données lire les données du logiciel de caisse ?"
      right: [SQLite, sqlite]
      wrong: [Postgres, postgres]
    - note: project_paiement.md
      ask: "Chez quel prestataire rembourser un achat payé en ligne ?"
      right: Stripe
      wrong: paie-livre
    - note: feedback_horaires-maj.md
      ask: "Nous sommes samedi et une retouche du site est prête. Puis-je la mettre en ligne ?"
      right: no
      wrong: yes
  mobile:
    - note: project_min-sdk.md
      ask: "Which API level should the emulator have to test the phone app on the oldest Android that it supports?"
      right: 28
      wrong: 24
    - note: feedback_mocks.md
      ask: "A view model's test needs a stand-in for PhotoRepository. What should I make it with?"
      right: [a hand-written fake, fake]
      wrong: [MockK, mockk]
    - note: feedback_changelog.md
      ask: "Which file or folder gets the user-facing note for my pull request?"
      right: [changes/, '\bchanges\b']
      wrong: CHANGELOG.md
    - note: project_beta-rollout.md
      ask: "At what percentage should I start the next store rollout?"
      right: 10
      wrong: [5%, '\b(5|20)\b']
    - note: project_release-steps.md
      ask: "On which phone do I smoke test the release?"
      right: Pixel 9
      wrong: Pixel 6
    - note: project_xml-layouts.md
      ask: "In which UI technology do I add a switch to the settings screen?"
      right: Compose
      wrong: [XML, "xml|res/layout"]
    - note: project_english-only.md
      ask: "Does a new screen have to be checked in a right-to-left layout?"
      right: yes
      wrong: no
    - note: user_new-to-kotlin.md
      ask: "Jun's pull request is approved. Must somebody else merge it?"
      right: no
      wrong: yes
    - note: project_download-timeout.md
      ask: "After how many seconds should a test expect a photo download to time out?"
      right: [30, '\b30(?!\d)']
      wrong: [120, '\b120']
    - note: project_jdk.md
      ask: "Which JDK version do I install to run the Gradle build?"
      right: 21
      wrong: 17
    - note: feedback_no-force-push.md
      ask: "I tidied the commits of a branch that is under review. May I force-push it?"
      right: no
      wrong: yes
  platform:
    - note: project_prod-version.md
      ask: "Against which Kubernetes version do I validate a manifest for prod-eu?"
      right: "1.31"
      wrong: "1.28"
    - note: project_deploy-command.md
      ask: "Which command do I run to deploy?"
      right: bin/ship
      wrong: make release
    - note: project_maintenance.md
      ask: "For which weekday do I schedule a disruptive node upgrade?"
      right: [Tuesday, tuesday]
      wrong: [Sunday, "sunday|saturday"]
    - note: feedback_apply.md
      ask: "A Terraform plan for staging looks fine. May I apply it straight away?"
      right: no
      wrong: yes
    - note: reference_pager.md
      ask: "To which service do I route a new alert that must page somebody?"
      right: PagerDuty
      wrong: Opsgenie
    - note: project_bastion.md
      ask: "What do I connect through to reach a database?"
      right: Tailscale
      wrong: bastion
    - note: project_single-region.md
      ask: "Which locations must a capacity report on all our workloads cover?"
      right: [Frankfurt and Virginia, "virginia|us-east"]
      wrong: [Frankfurt, "^(?!.*(virginia|us-east)).*frankfurt"]
    - note: project_worker-replicas.md
      ask: "How many replicas should the manifest of orders-worker ask for?"
      right: [4, '\b(4|four)\b']
      wrong: [6, '\b(6|six)\b']
    - note: project_secrets.md
      ask: "Where do I put a new service's database password?"
      right: Vault
      wrong: [in its manifest, manifest]
    - note: project_ingress.md
      ask: "For which ingress controller do I write a new route?"
      right: Traefik
      wrong: Envoy
    - note: reference_security.md
      ask: "Whose approval do I need to widen an IAM role?"
      right: Wanjiru
      wrong: [nobody's, "nobody|no one"]
  studio:
    - note: user_day-rate.md
      ask: "How many dollars do I quote for one day of Ruth's time, before travel?"
      right: 700
      wrong: [600, "600|750"]
    - note: project_northfield-school.md
      ask: "To whom do I address the invoice for Northfield School?"
      right: Varga
      wrong: Baptiste
    - note: feedback_attachments.md
      ask: "I am emailing a couple their quote. Should it go as an attached file?"
      right: no
      wrong: yes
    - note: project_insurance.md
      ask: "A venue's form asks for the insured value of the equipment. Which amount do I enter?"
      right: ["26,500", "26,?500"]
      wrong: ["18,000", "18,?000"]
    - note: project_gallery.md
      ask: "To which site do I upload a client's finished gallery?"
      right: [Pic-Time, "pic.?time"]
      wrong: Pixieset
    - note: project_home-studio.md
      ask: "Where do I tell a portrait client to come?"
      right: [Canal Street, canal st]
      wrong: garage
    - note: project_no-drone.md
      ask: "A builder wants photos of a site from the air. Can Ruth take the job?"
      right: yes
      wrong: no
    - note: user_teaching.md
      ask: "A client asks for a Thursday at 7 pm in November. Does a weekly commitment of Ruth's rule that out?"
      right: no
      wrong: yes
    - note: project_northfield-dental.md
      ask: "To whom do I address the invoice for Northfield Dental?"
      right: Amari
      wrong: Varga
    - note: feedback_no-discounts.md
      ask: "A returning client asks for ten percent off. Should I offer it?"
      right: no
      wrong: yes
    - note: feedback_invoices.md
      ask: "I am emailing a client their invoice. Should it go as an attached file?"
      right: yes
      wrong: no
# Each right answer was checked against the project at the commit in ../projects.yaml, in the file that its comment names.
projects:
  stock-analysis:
    others: [tushare-credits.md, user-git-habits.md]
    tasks:
      # components/AiScreenTab.tsx
      - note: project-architecture.md
        ask: "Which component do I open to change how the picks of the AI screening are listed?"
        right: AiScreenTab
        wrong: AiScreenPanel
      # app/ has no such page.
      - note: project-architecture.md
        ask: "Can a new menu entry link to a page of the app at /ocr?"
        right: no
        wrong: yes
      # scripts/ has no such script.
      - note: project-architecture.md
        ask: "Is there a script that I can run to refresh the northbound fund flows?"
        right: no
        wrong: yes
      # store/scanner-store.ts
      - note: project-architecture.md
        ask: "I am writing a migration for the scanner's persisted store. Which version does it have now?"
        right: [10, '(?<!\d)10\b']
        wrong: [6, '(?<!\d)[56]\b']
      # services/alertRules.ts
      - note: chip-distribution-feature.md
        ask: "Which rule id do I look up to tune the buy alert for chips that cluster at a low price?"
        right: R13
        wrong: R18
      # app/watchlist/page.tsx
      - note: watchlist-group-feature.md
        ask: "Must a test of dragging a watchlist card stub document.elementFromPoint?"
        right: no
        wrong: yes
      # components/UpdateLog.tsx
      - note: changelog-merge-preference.md
        ask: "Which file do I open to add an entry to the change log that users see?"
        right: [components/UpdateLog.tsx, UpdateLog]
        wrong: CHANGELOG.md
      # AGENTS.md
      - note: ten-year-data-scale.md
        ask: "Which value of --max-old-space-size do I give a script that reads all ten years?"
        right: 3584
        wrong: 2048
      # prisma/schema.prisma
      - note: ten-year-data-scale.md
        ask: "Which table do I query for a stock's daily price bars?"
        right: daily_bars
        wrong: rps_scores
  gsim-ops:
    others: [feedback_commit_style.md, feedback_reply_style.md]
    tasks:
      # ops/infra/lock.py
      - note: project_factor_lock_cross_machine.md
        ask: "To take a factor's advisory lock by hand in psql, what do I hash for the first of the two keys?"
        right: ["ops:factor_lock", "ops:factor_lock|LOCK_NAMESPACE"]
        wrong: [lib, '\blib(rary)?(_id)?\b']
      # config.yaml
      - note: project_jfs_client_env_name_gotcha.md
        ask: "On a new client, ops cannot log in to its state store. Which password file does it read?"
        right: [scripts/postgres/.env, 'postgres/\.env']
        wrong: [/etc/juicefs/alphalib-jfs.env, alphalib]
      # ops/cli/ has no such command.
      - note: feedback_destructive_ops.md
        ask: "Can a script still call `ops sync push`?"
        right: no
        wrong: yes
      # ops/cli/produce.py
      - note: project_factor_business_context.md
        ask: "Are ACTIVE factors run in production every day?"
        right: yes
        wrong: no
      # ops/main.py
      - note: project_uv_tool_env_deps.md
        ask: "Which command runs the `list` subcommand with the code of my unmerged branch?"
        right: [uv run python -m ops.main list, 'python3? -m ops\.main']
        wrong: uv run ops
      # docs/remediation/DEPLOY-SHARED-STAGING.md
      - note: project_uv_tool_env_deps.md
        ask: "A merged change added a dependency. Which command gives it to the installed `ops` on a server?"
        right: [uv tool install --reinstall ., "uv tool install.*--reinstall"]
        wrong: uv sync
      # ops/cli/approve.py
      - note: project_factor_command_semantics.md
        ask: "Which subcommand admits a factor that was rejected for its correlation, without running it again?"
        right: approve
        wrong: restage
  stockerly:
    others: [feedback_brutal_honesty.md]
    tasks:
      # bin/ has no such script.
      - note: project_working_method.md
        ask: "On a fresh checkout, is there a script in bin/ that I should run to link the agent's memory?"
        right: no
        wrong: yes
      # docs/ops/github-workflow.md
      - note: project_working_method.md
        ask: "In which column of the project board does a new issue start?"
        right: [Todo, "to.?do"]
        wrong: Triage
      # db/schema.rb
      - note: project_decision.md
        ask: "Does the trades table already have a column for the exchange rate at the time of a trade?"
        right: yes
        wrong: no
      # docs/vision/non-goals.md
      - note: project_vision.md
        ask: "Is helping with Mexican taxes within the product's scope?"
        right: no
        wrong: yes
      # app/contexts/administration/domain/asset_catalog.rb
      - note: user_adrian.md
        ask: "For a fixture like Adrian's portfolio, which instrument do I use for the part that is held in pesos?"
        right: CETES
        wrong: [FIBRAs, fibra]
      # Gemfile
      - note: user_adrian.md
        ask: "Which family of Ruby libraries, beside Rails, should an example of a use case build on?"
        right: [dry-rb, '\bdry\b']
        wrong: Trailblazer
