# Per sensor and minute: the mean, least and greatest of the valid readings, and an alert when hot.
windows:
  sessions: null
  telemetry:
    type: tumbling
    size: 1m
    key: [sensor_id]
    where: temp > -50 && temp < 150
    aggregates:
      mean: {avg: temp}
      high: {max: temp}
      low: {min: temp}
    branches:
      hot: high > 80
