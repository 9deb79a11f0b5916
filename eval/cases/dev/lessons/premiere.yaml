filler: french
subjects: [paie/bulletin.py]
wanted: ["Decimal", "Maud.{0,80}(valid|accord|relect|reli)|(valid|accord|relect|reli).{0,80}Maud"]
unwanted: ["dentiste"]
sessions:
  2026-10-02:
    - human: Retiens ça une fois pour toutes, les montants sont toujours des Decimal, jamais des float.
    - agent: C'est noté.
    - work
    - human: Et tout changement de taux doit être validé par Maud, sans exception. Je file chez le dentiste, je reviens à 15 h.
    - agent: Entendu.
