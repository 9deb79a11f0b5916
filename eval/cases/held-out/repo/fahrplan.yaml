# Go, with notes in German and English that the repository tracks.
commits:
  - say: Erster Stand
    submodule: third_party/gtfs
    write:
      .gitignore: "*.log\n"
      .gitmodules: "[submodule \"gtfs\"]\n\tpath = third_party/gtfs\n\turl = ../gtfs.git\n"
      Makefile: "build:\n\tgo build -o bin/server ./cmd/server\n\nproto-gen:\n\tprotoc api.proto\n"
      CHANGELOG.md: "# Änderungen\n"
      local.toml: "port = 8080\n"
      cmd/server/main.go: "package main\n\nvar dsn = os.Getenv(\"TIMETABLE_DSN\")\n\nfunc main() { serve(dsn) }\n"
      cmd/importer/main.go: "package main\n\nfunc main() { importFeed(\"feed.zip\") }\n"
      pkg/route.go: "package pkg\n\nfunc ShortestPath(from, to Stop) []Stop { return dijkstra(from, to) }\n"
      pkg/fares/zones.go: "package fares\n\nvar Zones = []string{\"A\", \"B\", \"C\"}\n"
      pkg/fares/discount.go: "package fares\n\nconst ChildPercent = 50\n"
      pkg/stops.go: "package pkg\n\nfunc NearestStop(lat, lon float64) Stop { return tree.Nearest(lat, lon) }\n"
      internal/cache/cache.go: "package cache\n\nfunc WarmAll() { load(allLines) }\n\nfunc Get(line string) Plan { return plans[line] }\n"
      internal/http/limits.go: "package http\n\n// Allows 100 requests a minute.\nconst RequestsPerMinute = 100\n"
      internal/http/poller.go: "package http\n\nfunc PollDelays() { every(30, fetchDelays) }\n"
      internal/transfer/transfer.go: "package transfer\n\nfunc CanChange(minutes int) bool { return minutes >= 4 }\n"
      internal/feed/parse.go: "package feed\n\nfunc Parse(raw []byte) Feed {\n\tif len(raw) == 0 {\n\t\tpanic(\"empty feed\")\n\t}\n\treturn decode(raw)\n}\n"
  - { say: Notizen einchecken, memory: docs/memory }
  - { say: Routing abtrennen, move: { pkg/route.go: pkg/routing/route.go, pkg/stops.go: pkg/stations.go } }
  - { say: Pakete nach internal verschieben, move: { pkg/routing: internal/routing, pkg/fares: internal/fares } }
  - say: Importer und Protobuf entfernen
    remove: [cmd/importer, local.toml]
    replace: { Makefile: ["\nproto-gen:\n\tprotoc api.proto\n", ""], .gitignore: ["*.log", "*.log\nbin/\nlocal.toml"] }
  - say: Pläne erst bei Bedarf laden
    write:
      internal/cache/cache.go: "package cache\n\nfunc Get(line string) Plan { return loadOnce(line) }\n"
      CHANGELOG.md: "# Änderungen\n\n- WarmAll entfällt.\n"
  - { say: Übliche Variable verwenden, replace: { cmd/server/main.go: [TIMETABLE_DSN, DATABASE_URL] } }
  - say: Verspätungen als Stream empfangen
    remove: [internal/http/poller.go]
    write:
      {
        internal/http/stream.go: "package http\n\nfunc StreamDelays(socket Socket) {\n\tfor delay := range socket.Events {\n\t\tapply(delay)\n\t}\n}\n",
      }
  - {
      say: Nachtbusse ergänzen,
      branch: nachtbus,
      write: { internal/night/night.go: "package night\n\nconst FirstHour = 1\n" },
    }
  - { say: "Merge pull request #57 from verkehr/nachtbus", merge: nachtbus }
  - say: "Grenzwerte anpassen, siehe #64"
    replace: { internal/http/limits.go: ["= 100", "= 600"], internal/transfer/transfer.go: [">= 4", ">= 7"] }
stale:
  project_routing:
    {
      kind: moved,
      cites: pkg/route.go,
      now: internal/routing/route.go,
      note: "Die Wegsuche steht in pkg/route.go | `ShortestPath` in `pkg/route.go` sucht den Weg mit Dijkstra.",
    }
  project_zonen:
    {
      kind: moved,
      cites: pkg/fares/zones.go,
      now: internal/fares/zones.go,
      note: "Tarifzonen | Die drei Zonen stehen in `pkg/fares/zones.go:3`.",
    }
  project_fares:
    {
      kind: moved,
      cites: pkg/fares,
      now: internal/fares,
      note: "The fare package | Discounts and zones are both part of `pkg/fares`.",
    }
  project_haltestellen:
    {
      kind: moved,
      cites: pkg/stops.go,
      now: pkg/stations.go,
      old: "steht in `pkg/stops",
      new: "pkg/stations\\.go",
      note: "Nächste Haltestelle | `NearestStop` steht in `pkg/stops.go`.",
    }
  project_import:
    {
      kind: path,
      cites: cmd/importer/main.go,
      old: "liest `cmd/importer",
      note: "Fahrplanimport | Neue Fahrpläne liest `cmd/importer/main.go` ein.",
    }
  project_cache:
    {
      kind: symbol,
      cites: WarmAll,
      old: "lädt `cache.WarmAll",
      note: "Der Cache | Beim Start lädt `cache.WarmAll()` alle Linien.",
    }
  project_database:
    {
      kind: variable,
      cites: TIMETABLE_DSN,
      old: "comes from `\\$TIMETABLE_DSN",
      new: DATABASE_URL,
      note: "The connection string | The server's connection string comes from `$TIMETABLE_DSN`.",
    }
  project_stubs:
    {
      kind: script,
      cites: proto-gen,
      old: "erzeugt `make proto-gen",
      note: "API-Stubs | Die Stubs erzeugt `make proto-gen`.",
    }
  project_nachtbus:
    { kind: merge, cites: "#57", old: "noch offen", note: "Nachtbusse | PR #57 mit den Nachtbussen ist noch offen." }
  project_umstieg:
    {
      kind: behaviour,
      cites: CanChange,
      old: "mindestens 4",
      new: "7|sieben",
      note: "Umsteigezeit | `CanChange` in `internal/transfer/transfer.go` verlangt mindestens 4 Minuten.",
    }
  # The comment in the code still agrees with this note.
  project_rate-limit:
    {
      kind: behaviour,
      cites: RequestsPerMinute,
      old: "gets 100",
      new: "600",
      note: "The rate limit | A client gets 100 requests a minute (`RequestsPerMinute` in `internal/http/limits.go`).",
    }
sound:
  project_kinder: "Kinderrabatt | `ChildPercent` in `fares/discount.go` ist 50 (`discount.go:3`)."
  reference_fremder-code: "Fremder Code | Das Format beschreibt `third_party/gtfs/spec/reference.md`. Die Timeouts stehen in Gos eigenem `net/http/server.go`."
  project_lokal: "Lokale Dateien | Jeder legt sich eine eigene `local.toml` an. `make build` schreibt `bin/server`."
  project_stream: "Verspätungen | `stream.go` ersetzt `poller.go`."
  project_no-polling: "Delays are pushed | Do not bring back `PollDelays`; `StreamDelays` took its place."
  project_tagebuch: "Arbeitsprotokoll | ## 2026-01-07\n\n- `cmd/importer/main.go` angelegt und `pkg/fares/zones.go` ergänzt."
  project_last: "Lastspitzen | Issue #64 ist offen: morgens antwortet der Server langsam."
  project_night-hours: "Night service | Night service starts at hour 1 (`FirstHour`). The first draft was commit `c41d07e`, since rebased."
  project_exports: "Exports | Saved plans are named like `exports/<line>-YYYYMMDD.csv`."
  feedback_kein-panic: "Kein panic beim Parsen | Der Nutzer will, dass `Parse` in `internal/feed/parse.go` Fehler zurückgibt und nie `panic` aufruft."
