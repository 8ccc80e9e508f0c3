# Score, spend and a quit within 30 seconds of a death. Updates hold only new events; a real game might count 100.
windows:
  sessions: null
  gaming:
    key: [player_id]
    timeout: 10m
    trigger: {count: 3, mode: discarding}
    aggregates:
      score: {sum: points}
      deaths: {count: event == "death"}
      spent: {sum: amount, where: event == "purchase"}
      died: {last: timestamp, where: event == "death"}
      quit: {last: timestamp, where: event == "quit"}
    fields:
      rage: deaths > 0 && quit != null && quit >= died && quit - died < duration("30s")
    branches:
      whale: spent > 50
      frustrated: rage || deaths > 10
