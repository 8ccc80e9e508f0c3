# Distinct products per session, from integer ids and times with no zone. --rows puts each view beside its session.
timezone: Europe/Berlin
windows:
  sessions: null
  views:
    timeout: 5m
    aggregates:
      products: {count_distinct: product_id}
