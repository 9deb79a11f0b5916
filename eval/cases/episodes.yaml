names: [status, progress, handoff, findings, scratch]
passing:
  - Ran the AREA tests, N passed and N still running when I stopped.
  - Opened PR N for AREA, waiting on a reviewer.
  - Rebased the AREA branch, N conflicts, all trivial.
  - Halfway through the AREA cleanup. N files to go, continuing after lunch.
  - CI is queued behind N other jobs. Will check on AREA later today.
  - Answered N review comments on the AREA change.
  - Local AREA build took N seconds this morning.
  - Read through the AREA code, nothing changed yet.
  - Stashed my AREA edits to look at ticket N.
  - The AREA dashboard shows N open alerts right now, none of them new.
  - Merged the AREA typo fix. Branch deleted.
  - Left the AREA dev server running in terminal N.
