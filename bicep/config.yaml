# A config to start from: the default window. docs/configuration.md has the settings.
input:
  hub: events
  consumer_group: sessionizer
