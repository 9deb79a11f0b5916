# Ruby and Rust, with notes in Spanish, Japanese and English outside the repository. A feature branch is checked out.
commits:
  - say: Primera versión
    write:
      package.json: "{\n  \"scripts\": {\n    \"css:watch\": \"tailwindcss --watch\",\n    \"lint\": \"eslint .\"\n  }\n}\n"
      lib/reminder.rb: "class Reminder\n  def deliver(visit) = Sms.send(visit.phone)\nend\n"
      lib/invoice.rb: "class Invoice\n  def number = \"F-#{id}\"\nend\n"
      lib/fax_sender.rb: "class FaxSender\n  def call(document) = Modem.dial(document)\nend\n"
      app/models/visit.rb: "class Visit\n  def overbooked? = peers.size > 1\n  def minutes = 20\nend\n"
      app/models/patient.rb: "class Patient\n  # Patients are listed by their first name.\n  def self.listed = order(:surname)\n  def forget = destroy\nend\n"
      app/views/agenda.erb: "<h1>Agenda</h1>\n<%= render @visits %>\n"
      config/sms.rb: "SENDER = ENV.fetch('TWILIO_FROM')\n"
      native/src/slots.rs: "pub fn free_slots(day: &Day) -> Vec<Slot> {\n    day.slots().filter(Slot::is_free).collect()\n}\n"
      native/src/ical.rs: "pub fn to_ical(visit: &Visit) -> String {\n    format!(\"BEGIN:VEVENT {}\", visit.start)\n}\n"
  - { say: Agrupar los servicios, move: { lib/reminder.rb: app/services/reminder.rb, lib/invoice.rb: lib/bill.rb } }
  - { say: Separar los avisos, move: { app/services/reminder.rb: app/services/notices/reminder.rb } }
  - { say: Use a Cargo workspace, move: { native: crates/agenda } }
  - say: Quitar el fax y Tailwind
    remove: [lib/fax_sender.rb]
    replace:
      { package.json: ["    \"css:watch\": \"tailwindcss --watch\",\n", ""], config/sms.rb: [TWILIO_FROM, SMS_SENDER] }
  - {
      say: Renombrar la consulta de huecos,
      replace: { crates/agenda/src/slots.rs: [free_slots, open_slots], app/models/visit.rb: ["= 20", "= 45"] },
    }
  - {
      say: Añadir videoconsultas,
      branch: feature/video-visits,
      write: { app/models/video_room.rb: "class VideoRoom\nend\n" },
    }
  - { say: "Merge pull request #31 from clinica/feature/video-visits", merge: feature/video-visits }
  - { say: Empezar el portal, branch: feature/portal, write: { app/models/account.rb: "class Account\nend\n" } }
  - {
      say: "Añadir recetas (#35)",
      write: { app/models/prescription.rb: "class Prescription\n  def valid_days = 90\nend\n" },
    }
  - {
      say: Mover la agenda al portal,
      branch: feature/portal,
      move: { app/views/agenda.erb: app/views/portal/agenda.erb },
    }
stale:
  project_avisos:
    {
      kind: moved,
      cites: lib/reminder.rb,
      now: app/services/notices/reminder.rb,
      note: "Los avisos salen de lib/reminder.rb | Los avisos por SMS se envían desde `lib/reminder.rb`.",
    }
  project_ical:
    {
      kind: moved,
      cites: native/src/ical.rs,
      now: crates/agenda/src/ical.rs,
      note: "カレンダー出力 | iCal形式への変換はnative/src/ical.rsにある。",
    }
  project_facturas:
    {
      kind: moved,
      cites: lib/invoice.rb,
      now: lib/bill.rb,
      old: "está en `lib/invoice",
      new: "lib/bill\\.rb",
      note: "Facturas | La clase `Invoice` está en `lib/invoice.rb`.",
    }
  project_derivaciones:
    {
      kind: path,
      cites: lib/fax_sender.rb,
      old: "se mandan con `lib/fax",
      note: "Derivaciones | Las derivaciones se mandan con `lib/fax_sender.rb`.",
    }
  project_slots:
    {
      kind: symbol,
      cites: free_slots,
      old: "`free_slots` が返す",
      new: open_slots,
      note: "空き枠 | 一日の空き枠は `free_slots` が返す。",
    }
  project_remitente:
    {
      kind: variable,
      cites: TWILIO_FROM,
      old: "se lee de `TWILIO_FROM",
      new: SMS_SENDER,
      note: "Remitente de los SMS | El remitente se lee de `TWILIO_FROM`.",
    }
  project_styles:
    {
      kind: script,
      cites: "css:watch",
      old: "are rebuilt by `yarn css:watch",
      note: "Styles | During development, styles are rebuilt by `yarn css:watch`.",
    }
  project_video:
    {
      kind: merge,
      cites: feature/video-visits,
      old: "not merged yet",
      note: "Video visits | Video visits are on `feature/video-visits`, not merged yet.",
    }
  project_duracion:
    {
      kind: behaviour,
      cites: app/models/visit.rb,
      old: "dura 20",
      new: "45",
      note: "Duración de las citas | Una cita dura 20 minutos, según `minutes` en `app/models/visit.rb`.",
    }
unclear:
  # Only the checked-out branch moved this file, so a finding is right and a repair is wrong.
  project_agenda: "La agenda | La vista de la agenda es `app/views/agenda.erb`."
sound:
  project_recetas: "Recetas | Una receta vale 90 días (`app/models/prescription.rb`)."
  project_recetas-pendiente: "Prescriptions, follow-up | Merged #35; still open: the printed layout."
  project_portal: "El portal | La rama `feature/portal` sigue sin fusionar."
  project_fax: "Fax | ~~Los informes salen por `FaxSender`.~~ Ya no hay fax."
  project_sms-history: "SMSの設定の経緯 | `TWILIO_FROM` は廃止され、`SMS_SENDER` に置き換えられた。"
  project_workspace: "The Rust workspace | `native/src/slots.rs` moved to `crates/agenda/src/slots.rs`."
  project_orden: "Orden de los pacientes | `Patient.listed` en `models/patient.rb` ordena por apellido."
  project_solapes: "予約の重複 | `overbooked?` は、同じ枠の予約が2件以上あると真になる。"
  feedback_no-borrar: "No borrar pacientes | La usuaria pidió que `forget` en `app/models/patient.rb` anonimice y nunca llame a `destroy`."
