format: messages
filler: office
subjects: [the annual report]
wanted: ['\bBcc\b', "Hollis"]
unwanted: ["headache"]
sessions:
  2026-10-04:
    - human: Whenever you write to the volunteers, put them in Bcc. Always.
    - agent: I will.
    - work
    - human: Every grant application has to be read by Hollis before it goes out. Keep it short today, I have a headache.
    - agent: Understood.
