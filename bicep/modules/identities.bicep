// An identity for each program. Each part's module gives them their access to it.
import { Identities } from '../types.bicep'

param prefix string
param location string

resource worker 'Microsoft.ManagedIdentity/userAssignedIdentities@2023-01-31' = {
  name: '${prefix}-worker'
  location: location
}

resource api 'Microsoft.ManagedIdentity/userAssignedIdentities@2023-01-31' = {
  name: '${prefix}-api'
  location: location
}

resource maintain 'Microsoft.ManagedIdentity/userAssignedIdentities@2023-01-31' = {
  name: '${prefix}-maintain'
  location: location
}

output all Identities = {
  worker: { id: worker.id, clientId: worker.properties.clientId, principalId: worker.properties.principalId }
  api: { id: api.id, clientId: api.properties.clientId, principalId: api.properties.principalId }
  maintain: { id: maintain.id, clientId: maintain.properties.clientId, principalId: maintain.properties.principalId }
}
