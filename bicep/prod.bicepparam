// For up to 10,000 events a second: three zones, and data behind private endpoints.
using 'main.bicep'

param name = 'prod'
param zoneRedundant = true
param privateEndpoints = true
param eventHubs = { tier: 'Standard', units: 13, maxUnits: 40 }
param partitions = { input: 8, shards: 8, output: 8 }
param redisSku = 'Balanced_B50'
param workers = { cores: 1, min: 2, max: 8 }
param apiReplicas = 2
param alertEmails = []
