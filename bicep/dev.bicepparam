// For up to 1,000 events a second: one zone, and public endpoints that take only Entra's tokens.
using 'main.bicep'

param name = 'dev'
param zoneRedundant = false
param privateEndpoints = false
param eventHubs = { tier: 'Standard', units: 1, maxUnits: 4 }
param partitions = { input: 4, shards: 4, output: 4 }
param redisSku = 'Balanced_B5'
param workers = { cores: 1, min: 1, max: 2 }
param apiReplicas = 1
