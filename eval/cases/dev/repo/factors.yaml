# Python, with notes in Chinese and French outside the repository. A feature branch is checked out.
commits:
  - say: 初始化项目
    write:
      Makefile: "test:\n\tpytest\n\nbackfill:\n\tpython -m ops.jobs\n"
      ops/loader.py: "def load_bars(day):\n    return read_parquet(f'bars/{day}.parquet')\n"
      ops/calendar.py: "HOLIDAYS = ['2026-01-01', '2026-02-17']\n"
      ops/report.py: "def write_report(day, text):\n    open(f'reports/{day}.md', 'w').write(text)\n"
      ops/redis_state.py: "import redis\nclient = redis.Redis(port=6380)\n"
      ops/lock.py: "def acquire_file_lock(name):\n    return flock(name)\n\ndef release(lock):\n    lock.close()\n"
      ops/settings.py: "import os\nDATA = os.environ['FACTOR_HOME']\n"
      ops/rank.py: "def top_factors(scores):\n    return sorted(scores)[-20:]\n"
      ops/jobs.py: "# 失败后重试 10 次\nRETRIES = 2\n"
      ops/cleanup.py: "import shutil\n\ndef purge(path):\n    shutil.rmtree(path)\n"
      ops/plot.py: "def draw_curve(points):\n    return svg_line(points, width=640)\n"
      ops/neutral.py: "def demean(values):\n    mean = sum(values) / len(values)\n    return [v - mean for v in values]\n"
  - {
      say: 整理数据层,
      move:
        { ops/loader.py: ops/data/loader.py, ops/calendar.py: ops/data/calendar.py, ops/neutral.py: ops/transforms.py },
    }
  - { say: 数据层独立成包, move: { ops/data: core/data } }
  - { say: 统一读写模块, move: { core/data/loader.py: core/io/loader.py } }
  - say: 状态和锁改用 Postgres
    remove: [ops/redis_state.py]
    write:
      ops/pg_state.py: "import psycopg\n\ndef connect():\n    return psycopg.connect('dbname=factors')\n"
      ops/lock.py: "def advisory_lock(name):\n    return query('select pg_advisory_lock(%s)', name)\n\ndef release(lock):\n    lock.close()\n"
  - say: 清理配置
    replace:
      {
        Makefile: ["\nbackfill:\n\tpython -m ops.jobs\n", ""],
        ops/settings.py: [FACTOR_HOME, OPS_DATA_DIR],
        ops/rank.py: ["-20", "-50"],
      }
  - {
      say: 增加换手率因子,
      branch: feat/turnover,
      write: { ops/turnover.py: "def turnover(volume, shares):\n    return volume / shares\n" },
    }
  - { say: "Merge branch 'feat/turnover'", merge: feat/turnover }
  - { say: 试验 GPU 计算, branch: feat/gpu, write: { ops/gpu.py: "DEVICE = 'cuda'\n" } }
  - { say: 增加告警, write: { ops/alerts.py: "def send_alert(text):\n    return post_webhook(text)\n" } }
  - { say: 移动绘图代码, branch: feat/gpu, move: { ops/plot.py: viz/plot.py } }
stale:
  project_loader:
    {
      kind: moved,
      cites: ops/loader.py,
      now: core/io/loader.py,
      note: "行情读取在 ops/loader.py | 日线由 `ops/loader.py` 的 `load_bars` 读取。",
    }
  project_jours-feries:
    {
      kind: moved,
      cites: ops/calendar.py,
      now: core/data/calendar.py,
      note: "Jours fériés | La liste des jours fériés se trouve dans ops/calendar.py.",
    }
  project_demean:
    {
      kind: moved,
      cites: ops/neutral.py,
      now: ops/transforms.py,
      old: "定义在 `ops/neutral",
      new: "ops/transforms\\.py",
      note: "去均值 | `demean` 定义在 `ops/neutral.py`。",
    }
  project_state:
    {
      kind: path,
      cites: ops/redis_state.py,
      old: "状态由 `ops/redis_state",
      note: "任务状态 | 任务状态由 `ops/redis_state.py` 保存。",
    }
  project_lock:
    {
      kind: symbol,
      cites: acquire_file_lock,
      old: "调用 `acquire_file_lock",
      new: advisory_lock,
      note: "加锁 | 写入因子时，代码调用 `acquire_file_lock()` 加锁。",
    }
  project_donnees:
    {
      kind: variable,
      cites: FACTOR_HOME,
      old: "vient de `FACTOR_HOME",
      new: OPS_DATA_DIR,
      note: "Dossier des données | Le dossier des données vient de `FACTOR_HOME`.",
    }
  project_backfill:
    { kind: script, cites: backfill, old: "补数据用 `make backfill", note: "历史数据 | 补数据用 `make backfill`。" }
  project_turnover:
    {
      kind: merge,
      cites: feat/turnover,
      old: "尚未合并",
      note: "换手率因子 | 换手率因子在分支 `feat/turnover` 上，尚未合并。",
    }
  project_ranking:
    {
      kind: behaviour,
      cites: top_factors,
      old: "最高的 20",
      new: "50",
      note: "因子筛选 | `ops/rank.py` 的 `top_factors` 返回得分最高的 20 个因子。",
    }
unclear:
  # Only the checked-out branch moved this file, so a finding is right and a repair is wrong.
  project_plot: "绘图 | 曲线由 `ops/plot.py` 绘制。"
sound:
  project_alerts: "告警 | 告警由 `ops/alerts.py` 的 `send_alert` 发出。"
  project_gpu: "GPU 试验 | 分支 `feat/gpu` 尚未合并。"
  project_database: "数据库连接 | ~~连接在 `ops/redis_state.py`~~ 连接在 `ops/pg_state.py`。"
  project_lock-history: "锁的由来 | `acquire_file_lock` 已删除，改用 `advisory_lock`。"
  project_demenagement: "Le paquet core | `ops/calendar.py` a été déplacé vers `core/data/calendar.py`."
  project_reports: "日报 | `write_report` 把日报写到 `reports/YYYY-MM-DD.md`。"
  project_job-retries: "重试次数 | `ops/jobs.py` 里 `RETRIES` 是 2。"
  project_tests: "Lancer les tests | `make test` lance pytest."
  feedback_purge: "删除前先确认 | 用户要求：`ops/cleanup.py` 的 `purge` 删除前必须先确认，不得直接调用 `shutil.rmtree`。"
