@export()
type Identity = {
  id: string
  clientId: string
  principalId: string
}

@export()
type Identities = {
  worker: Identity
  api: Identity
  maintain: Identity
}

@export()
@sealed()
type EventHubsSize = {
  tier: 'Standard' | 'Premium'

  @description('Throughput units, or processing units on Premium.')
  units: int

  @description('How far Standard may raise its units by itself.')
  @maxValue(40)
  maxUnits: int?
}

@export()
@sealed()
type Partitions = {
  input: int
  shards: int

  @description('Of the sessions hub, and of each branch hub.')
  output: int
}

@export()
@sealed()
type Workers = {
  @description('Each comes with 2 GiB of memory.')
  cores: 1 | 2 | 3 | 4

  @description('With no replica, no session would end.')
  @minValue(1)
  min: int

  max: int
}

@export()
@sealed()
type Release = {
  @minLength(1)
  imageTag: string

  @description('The client id of the API\'s app registration.')
  @minLength(36)
  @maxLength(36)
  clientId: string
}

@export()
@description('A service as a private endpoint sees it.')
type PrivateLink = {
  id: string
  group: string

  @description('The domain that follows "privatelink." in its DNS zone.')
  domain: string
}

type HubAddress = {
  namespace: string
  hub: string
  group: string
}

@export()
@description('Each hub that is read, and the consumer group that reads it.')
type HubAddresses = {
  domain: string
  input: HubAddress
  shards: HubAddress
  output: HubAddress
}
