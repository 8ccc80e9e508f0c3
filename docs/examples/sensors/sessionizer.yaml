# A 5-second session for each sensor. To feed it from a generator, pipe that into "backfill -" or "send -".
windows:
  sessions: null
  sensors:
    key: [sensor_id]
    timeout: 5s
