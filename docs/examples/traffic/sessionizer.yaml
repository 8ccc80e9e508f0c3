# Per URL and quarter of an hour: views, visitors, mean time on the page and the top three countries.
windows:
  sessions: null
  traffic:
    type: tumbling
    size: 15m
    key: [url]
    aggregates:
      visitors: {count_distinct: identity}
      seconds_on_page: {avg: seconds}
      countries: {top: country, limit: 3}
