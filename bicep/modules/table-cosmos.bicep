// The pipeline's table, in Cosmos DB for Table.
import { Identities, PrivateLink } from '../types.bicep'

param name string
param location string
param zoneRedundant bool
param privateEndpoints bool
param tableName string
param identities Identities

var dataContributor = '00000000-0000-0000-0000-000000000002'

resource account 'Microsoft.DocumentDB/databaseAccounts@2024-05-15' = {
  name: name
  location: location
  kind: 'GlobalDocumentDB'
  properties: {
    databaseAccountOfferType: 'Standard'
    capabilities: [{ name: 'EnableTable' }]
    // A replica must see the checkpoint or the catalog pointer that another has just swapped.
    consistencyPolicy: { defaultConsistencyLevel: 'Strong' }
    locations: [{ locationName: location, failoverPriority: 0, isZoneRedundant: zoneRedundant }]
    disableLocalAuth: true
    minimalTlsVersion: 'Tls12'
    publicNetworkAccess: privateEndpoints ? 'Disabled' : 'Enabled'
  }
}

resource table 'Microsoft.DocumentDB/databaseAccounts/tables@2024-05-15' = {
  parent: account
  name: tableName
  properties: {
    resource: { id: tableName }
    options: { autoscaleSettings: { maxThroughput: 4000 } }
  }
}

// Older compilers have no types for this, so check a change against its REST specification.
@batchSize(1)
resource assignments 'Microsoft.DocumentDB/databaseAccounts/tableRoleAssignments@2026-03-15' = [
  for identity in items(identities): {
    parent: account
    name: guid(account.id, identity.value.principalId, dataContributor)
    properties: {
      roleDefinitionId: '${account.id}/tableRoleDefinitions/${dataContributor}'
      principalId: identity.value.principalId
      scope: account.id
    }
    dependsOn: [table]
  }
]

// The account tells only its document endpoint, https://NAME.documents.CLOUD:443/
var domain = 'table.cosmos.${split(split(account.properties.documentEndpoint, '.documents.')[1], ':')[0]}'

output url string = 'https://${name}.${domain}/'
output link PrivateLink = { id: account.id, group: 'Table', domain: domain }
