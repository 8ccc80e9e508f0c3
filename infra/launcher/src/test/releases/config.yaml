# Every kind of aggregate, in sessions that are final at once (web) and that are still open when dev stops (store).
history: {from: 2026-08-01}
windows:
  sessions:
    timeout: {web: 2s, default: 100s}
    allowed_lateness: 1s
    aggregates:
      bought: {any: event == "purchase"}
      mean: {avg: revenue}
      most: {max: revenue}
      urls: {count_distinct: url}
      path: {list: url}
      seen: {distinct: url}
      favourite: {top: url}
      browsing: {time_in: event == "page_view"}
  daily: {type: tumbling, size: 1d, key: [channel], allowed_lateness: 1s}
