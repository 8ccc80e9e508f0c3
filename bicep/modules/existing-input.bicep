// Access to an input hub that others may read too. It runs in that hub's resource group.
import { Identity } from '../types.bicep'

param namespaceName string
param hubName string

@description('The config\'s input.consumer_group. A worker evicts the other readers of its group, so $Default is refused.')
@minLength(1)
param consumerGroupOtherThanDefault string

param senders Identity[]
param receivers Identity[]

module access 'hub-access.bicep' = {
  name: 'sessionizer-input-${uniqueString(receivers[0].id)}'
  params: {
    namespaceName: namespaceName
    hubName: hubName
    group: consumerGroupOtherThanDefault
    senders: senders
    receivers: receivers
  }
}
