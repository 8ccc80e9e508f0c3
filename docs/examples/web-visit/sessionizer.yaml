# The default window. Browse, leave for an hour, return and buy: the purchase is in the second session.
windows:
  sessions:
    timeout: 30m
