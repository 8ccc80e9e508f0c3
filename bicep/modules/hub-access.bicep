// One hub's consumer group, senders and receivers.
import { Identity } from '../types.bicep'

param namespaceName string
param hubName string
param group string
param senders Identity[]
param receivers Identity[]

var roles = loadJsonContent('../roles.json')
var grants = concat(
  map(senders, sender => { principalId: sender.principalId, role: roles.hubSender }),
  map(receivers, receiver => { principalId: receiver.principalId, role: roles.hubReceiver })
)

resource hub 'Microsoft.EventHub/namespaces/eventhubs@2024-01-01' existing = {
  name: '${namespaceName}/${hubName}'
}

resource consumerGroup 'Microsoft.EventHub/namespaces/eventhubs/consumergroups@2024-01-01' = if (toLower(group) != '$default') {
  parent: hub
  name: group
}

resource assignments 'Microsoft.Authorization/roleAssignments@2022-04-01' = [
  for grant in grants: {
    scope: hub
    name: guid(hub.id, grant.principalId, grant.role)
    properties: {
      roleDefinitionId: subscriptionResourceId('Microsoft.Authorization/roleDefinitions', grant.role)
      principalId: grant.principalId
      principalType: 'ServicePrincipal'
    }
  }
]
