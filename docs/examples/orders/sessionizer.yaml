# Hourly totals for each customer, early after every few orders; a real shop might count 100.
windows:
  sessions: null
  orders:
    type: tumbling
    size: 1h
    key: [identity]
    trigger: {count: 2}
    aggregates:
      spent: {sum: amount}
