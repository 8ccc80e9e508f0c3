# Per ticket: the first agent, time on hold, transfers and an estimate of satisfaction.
windows:
  sessions: null
  support:
    key: [ticket_id]
    timeout: 15m
    aggregates:
      agent: {first: agent_id}
      hold_ms: {time_in: event == "hold"}
      transfers: {count: event == "transfer"}
      resolved: {any: event == "resolve"}
    fields:
      satisfaction: '0.5 + (resolved ? 0.3 : 0.0) - (transfers > 1 ? 0.2 : 0.0)'
    branches:
      long: duration_ms > 1800000
      review: transfers >= 2
