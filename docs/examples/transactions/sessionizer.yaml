# Per account and 5 minutes, with a fraud alert before the window ends. Late events go to their own hub.
rejected: {hub: late-events}
windows:
  sessions: null
  transactions:
    type: tumbling
    size: 5m
    key: [account_id]
    trigger: {every: 1m}
    allowed_lateness: 2m
    on_late: reject
    aggregates:
      credits: {sum: amount, where: event == "credit", type: decimal}
      debits: {sum: amount, where: event == "debit", type: decimal}
    fields:
      net: credits - debits
      suspicious: event_count > 50 || debits > 10000
    branches:
      fraud: {when: suspicious, at: update}
