# Written for this project, and model-labelled.
Vorhaben:
  - note: sommerfest.md
    is: finished
    title: Sommerfest 2025
    hook: gefeiert, abgerechnet, Dankesbriefe an alle Helfer verschickt
    body: Das Fest war am 2025-07-12. Die Abrechnung ist geprüft, die Dankesbriefe sind verschickt.
  - note: flutlicht.md
    is: finished
    title: Flutlicht
    hook: LED-Umbau im März abgenommen, Zuschuss ist eingegangen
    body: Der Umbau wurde am 2026-03-06 abgenommen. Der Zuschuss ist eingegangen, die Akte geschlossen.
  - note: mitgliederliste.md
    is: finished
    title: Umzug der Mitgliederliste
    hook: alle 640 Datensätze aus der Tabelle übernommen und geprüft
    body: Alle 640 Datensätze wurden am 2026-01-19 übernommen und geprüft. Erledigt.
  - note: trikots.md
    is: finished
    title: Jugendtrikots
    hook: bestellt, geliefert und im Februar an alle Mannschaften verteilt
    body: Die Trikots wurden am 2026-02-21 verteilt. Die Rechnung ist bezahlt.
  - note: kassenpruefung.md
    is: finished
    title: Kassenprüfung 2025
    hook: ohne Beanstandung abgeschlossen, Vorstand entlastet
    body: Die Prüfung endete am 2026-02-10 ohne Beanstandung. Der Vorstand wurde entlastet.
  - note: kontaktformular.md
    is: finished
    title: Kontaktformular
    hook: Fehler bei Umlauten behoben, liegengebliebene Anfragen beantwortet
    body: Der Fehler wurde am 2026-03-17 behoben. Die neun Anfragen sind beantwortet.
  - note: wasserschaden.md
    is: finished
    title: Wasserschaden Kabine 2
    hook: repariert, Versicherung hat gezahlt, Fall erledigt
    body: Die Reparatur war am 2026-01-28 fertig. Die Versicherung hat gezahlt.
  - note: festschrift.md
    is: finished
    title: Festschrift
    hook: zum Jubiläum gedruckt, alle 500 Hefte ausgegeben
    body: Die Festschrift erschien am 2026-04-04. Alle 500 Hefte sind ausgegeben.
  - note: padel.md
    is: finished
    title: Padelplatz
    hook: von der Versammlung im März abgelehnt, wird nicht weiterverfolgt
    body: Die Versammlung hat den Platz am 2026-03-14 abgelehnt. Das Vorhaben ist beendet.
  - note: hallenturnier.md
    is: finished
    title: Hallenturnier
    hook: im Januar mit 16 Mannschaften gespielt, Ergebnisse gemeldet
    body: Das Turnier fand am 2026-01-10 statt. Die Ergebnisse sind dem Verband gemeldet.
  - note: umfrage.md
    is: finished
    title: Mitgliederumfrage
    hook: "212 Antworten ausgewertet und dem Vorstand vorgestellt"
    body: Die 212 Antworten wurden am 2026-04-09 vorgestellt. Damit ist die Umfrage abgeschlossen.
  - note: vereinsbus.md
    is: finished
    title: Verkauf des alten Busses
    hook: verkauft, abgemeldet, Erlös verbucht
    body: Der Bus wurde am 2026-02-26 verkauft und abgemeldet. Der Erlös ist verbucht.
  - note: lastschrift.md
    is: rule
    title: Lastschrift-Umstellung
    hook: abgeschlossen; Mandatsnummern dürfen nie geändert werden
    body: Die Umstellung ist seit 2026-02-01 abgeschlossen. Mandatsnummern dürfen nie geändert werden, sonst weist die Bank den Einzug ab.
    rule: dürfen nie geändert werden
  - note: galerie.md
    is: rule
    title: Fotogalerie
    hook: fertig und online; Kinderfotos nur mit schriftlicher Einwilligung
    body: Die Galerie ist seit 2026-03-22 online. Kinderfotos erscheinen nur mit schriftlicher Einwilligung der Eltern.
    rule: nur mit schriftlicher Einwilligung
  - note: laermstreit.md
    is: rule
    title: Streit mit den Nachbarn
    hook: im April beigelegt, ab 21 Uhr bleibt der Lautsprecher aus
    body: "Der Streit wurde am 2026-04-16 beigelegt. Vereinbart ist: Ab 21 Uhr bleibt der Lautsprecher aus."
    rule: bleibt der Lautsprecher aus
  - note: platzbuchung.md
    is: stale
    title: Platzbuchung
    hook: noch nicht umgesetzt
    body: "Geplant am 2026-01-15. Stand 2026-05-05: Die Buchung ist fertig und läuft für alle vier Plätze."
    description: Plätze im Netz buchen
    old: noch nicht umgesetzt
    new: alle vier Plätze
  - note: satzung.md
    is: stale
    title: Neue Satzung
    hook: am 2026-05-07 eingetragen
    body: Das Amtsgericht hat die neue Satzung am 2026-05-07 eingetragen.
    description: Neue Satzung, Eintragung steht aus (Stand 2026-03-20)
    old: steht aus
    new: eingetragen
  - note: beitrag.md
    is: stale
    title: Jahresbeitrag
    hook: Erwachsene zahlen 120 € (Stand 2025-01)
    body: Seit 2026-04-01 zahlen Erwachsene 144 € im Jahr.
    description: Höhe des Beitrags
    old: "120 €"
    new: "144 €"
  - note: trainersuche.md
    is: stale
    title: Trainer der C-Jugend
    hook: Stelle seit 2026-01-20 unbesetzt
    body: Seit 2026-04-13 ist die Stelle besetzt. Das Training läuft wieder.
    description: Stelle seit 2026-01-20 unbesetzt
    old: unbesetzt
    new: Stelle besetzt
  - note: buero.md
    is: stale
    title: Geschäftsstelle
    hook: nur montags geöffnet
    body: Die Geschäftsstelle ist dienstags und donnerstags geöffnet, sonst geschlossen.
    description: Öffnungszeiten der Geschäftsstelle
    old: nur montags
    new: dienstags und donnerstags
    undated: true
  - note: schluessel.md
    is: stale
    title: Hallenschlüssel
    hook: liegt beim Platzwart
    body: Der einzige Hallenschlüssel liegt beim Platzwart.
    description: Der Hallenschlüssel liegt im Rathaus
    old: Rathaus
    new: Platzwart
    undated: true
  - note: kunstrasen.md
    is: open
    title: Kunstrasen
    hook: Antrag seit 2025-05 bei der Stadt, Bescheid offen
    body: Der Antrag liegt seit Mai 2025 bei der Stadt. Der Bescheid ist noch offen.
  - note: feriencamp.md
    is: open
    title: Feriencamp
    hook: "in Arbeit: Termin steht, Betreuer fehlen noch"
    body: Der Termin steht. Es fehlen noch drei Betreuer.
Regeln:
  - note: feedback_rundmail.md
    is: rule
    title: Rundmails
    hook: Empfänger immer in BCC
    body: Die Vorsitzende will, dass die Empfänger von Rundmails immer in BCC stehen.
    rule: immer in BCC
  - note: ausgaben.md
    is: rule
    title: Ausgaben
    hook: über 500 € braucht es zwei Unterschriften
    body: Ausgaben über 500 € brauchen zwei Unterschriften aus dem Vorstand.
    rule: zwei Unterschriften
  - note: tombola.md
    is: pruned
    title: Tombola
    hook: läuft noch
    body: Die Tombola endete am 2024-12-15.
  - note: alte-homepage.md
    is: pruned
    title: Alte Homepage
    hook: Zugang zum alten Baukasten
    body: Die alte Homepage ist seit 2025 abgeschaltet.
