// A storage account with one container. Soft delete and versions stay off, or erased rows would outlive their erasure.
import { Identity, PrivateLink } from '../types.bicep'

param name string
param location string
param zoneRedundant bool
param privateEndpoints bool

@description('Whether it is ADLS Gen2.')
param dataLake bool
param containerName string
param writers Identity[]
param readers Identity[]

var roles = loadJsonContent('../roles.json')
var grants = concat(
  map(writers, writer => { principalId: writer.principalId, role: roles.blobContributor }),
  map(readers, reader => { principalId: reader.principalId, role: roles.blobReader })
)

resource account 'Microsoft.Storage/storageAccounts@2023-05-01' = {
  name: name
  location: location
  kind: 'StorageV2'
  sku: { name: zoneRedundant ? 'Standard_ZRS' : 'Standard_LRS' }
  properties: {
    isHnsEnabled: dataLake
    allowSharedKeyAccess: false
    allowBlobPublicAccess: false
    defaultToOAuthAuthentication: true
    supportsHttpsTrafficOnly: true
    minimumTlsVersion: 'TLS1_2'
    publicNetworkAccess: privateEndpoints ? 'Disabled' : 'Enabled'
  }
}

resource blobs 'Microsoft.Storage/storageAccounts/blobServices@2023-05-01' = {
  parent: account
  name: 'default'
  properties: {
    deleteRetentionPolicy: { enabled: false }
  }
}

resource container 'Microsoft.Storage/storageAccounts/blobServices/containers@2023-05-01' = {
  parent: blobs
  name: containerName
}

resource assignments 'Microsoft.Authorization/roleAssignments@2022-04-01' = [
  for grant in grants: {
    scope: container
    name: guid(container.id, grant.principalId, grant.role)
    properties: {
      roleDefinitionId: subscriptionResourceId('Microsoft.Authorization/roleDefinitions', grant.role)
      principalId: grant.principalId
      principalType: 'ServicePrincipal'
    }
  }
]

output name string = account.name
output blobUrl string = account.properties.primaryEndpoints.blob
output links PrivateLink[] = [
  for group in (dataLake ? ['blob', 'dfs'] : ['blob']): {
    id: account.id
    group: group
    domain: '${group}.${environment().suffixes.storage}'
  }
]
