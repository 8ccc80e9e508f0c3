// The pipeline's table, in history's storage account.
import { Identities, PrivateLink } from '../types.bicep'

param accountName string
param tableName string
param identities Identities

var roles = loadJsonContent('../roles.json')

resource account 'Microsoft.Storage/storageAccounts@2023-05-01' existing = {
  name: accountName
}

resource tables 'Microsoft.Storage/storageAccounts/tableServices@2023-05-01' = {
  parent: account
  name: 'default'
}

resource table 'Microsoft.Storage/storageAccounts/tableServices/tables@2023-05-01' = {
  parent: tables
  name: tableName
}

resource assignments 'Microsoft.Authorization/roleAssignments@2022-04-01' = [
  for identity in items(identities): {
    scope: table
    name: guid(table.id, identity.value.principalId, roles.tableContributor)
    properties: {
      roleDefinitionId: subscriptionResourceId('Microsoft.Authorization/roleDefinitions', roles.tableContributor)
      principalId: identity.value.principalId
      principalType: 'ServicePrincipal'
    }
  }
]

output url string = account.properties.primaryEndpoints.table
output link PrivateLink = { id: account.id, group: 'table', domain: 'table.${environment().suffixes.storage}' }
