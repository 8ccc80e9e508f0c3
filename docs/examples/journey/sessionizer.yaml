# One customer across web, app, store and call centre.
windows:
  sessions: null
  journey:
    key: [identity]
    timeout: 1h
    trigger: {every: 10m}
    aggregates:
      channels: {distinct: channel}
      products: {count_distinct: product_id}
      won: {any: event == "purchase"}
    fields:
      multi: size(channels) >= 2
      journey_type: 'won ? (multi ? "omnichannel" : "single_channel") : products > 5 ? "research" : "browsing"'
    branches:
      omnichannel: multi
      intent: products > 5 && !won
