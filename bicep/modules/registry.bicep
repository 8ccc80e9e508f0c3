import { Identities, PrivateLink } from '../types.bicep'

@minLength(5)
param name string
param location string
param zoneRedundant bool
param privateEndpoints bool
param identities Identities

var roles = loadJsonContent('../roles.json')

resource registry 'Microsoft.ContainerRegistry/registries@2023-07-01' = {
  name: name
  location: location
  sku: { name: zoneRedundant || privateEndpoints ? 'Premium' : 'Basic' }
  properties: {
    adminUserEnabled: false
    // The image is pushed from outside the network, with an Entra token.
    publicNetworkAccess: 'Enabled'
    zoneRedundancy: zoneRedundant ? 'Enabled' : 'Disabled'
  }
}

resource pulls 'Microsoft.Authorization/roleAssignments@2022-04-01' = [
  for identity in items(identities): {
    scope: registry
    name: guid(registry.id, identity.value.principalId, roles.acrPull)
    properties: {
      roleDefinitionId: subscriptionResourceId('Microsoft.Authorization/roleDefinitions', roles.acrPull)
      principalId: identity.value.principalId
      principalType: 'ServicePrincipal'
    }
  }
]

output name string = registry.name
output server string = registry.properties.loginServer
output link PrivateLink = {
  id: registry.id
  group: 'registry'
  domain: skip(environment().suffixes.acrLoginServer, 1)
}
