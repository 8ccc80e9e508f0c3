# Each session's actions in order, with an early result every 5 minutes.
windows:
  sessions: null
  actions:
    key: [identity]
    trigger: {every: 5m}
    aggregates:
      actions: {list: event}
