// The apps' network, with a private endpoint and a DNS record for each service.
import { PrivateLink } from '../types.bicep'

param name string
param location string
param addressRange string
param links PrivateLink[]

var domains = union(map(links, link => link.domain), [])

resource network 'Microsoft.Network/virtualNetworks@2023-11-01' = {
  name: name
  location: location
  properties: {
    addressSpace: { addressPrefixes: [addressRange] }
    subnets: [
      {
        name: 'apps'
        properties: {
          addressPrefix: cidrSubnet(addressRange, 23, 0)
          delegations: [{ name: 'apps', properties: { serviceName: 'Microsoft.App/environments' } }]
        }
      }
      { name: 'endpoints', properties: { addressPrefix: cidrSubnet(addressRange, 23, 1) } }
    ]
  }
}

resource zones 'Microsoft.Network/privateDnsZones@2020-06-01' = [
  for domain in domains: {
    name: 'privatelink.${domain}'
    location: 'global'
  }
]

resource zoneLinks 'Microsoft.Network/privateDnsZones/virtualNetworkLinks@2020-06-01' = [
  for (domain, index) in domains: {
    parent: zones[index]
    name: name
    location: 'global'
    properties: { registrationEnabled: false, virtualNetwork: { id: network.id } }
  }
]

// A storage account takes one new endpoint at a time.
@batchSize(1)
resource endpoints 'Microsoft.Network/privateEndpoints@2023-11-01' = [
  for (link, index) in links: {
    name: '${name}-${link.group}-${uniqueString(link.id)}'
    location: location
    properties: {
      subnet: { id: '${network.id}/subnets/endpoints' }
      privateLinkServiceConnections: [
        { name: link.group, properties: { privateLinkServiceId: links[index].id, groupIds: [link.group] } }
      ]
    }
  }
]

resource records 'Microsoft.Network/privateEndpoints/privateDnsZoneGroups@2023-11-01' = [
  for (link, index) in links: {
    parent: endpoints[index]
    name: 'default'
    properties: {
      privateDnsZoneConfigs: [
        {
          name: link.group
          properties: { privateDnsZoneId: resourceId('Microsoft.Network/privateDnsZones', 'privatelink.${link.domain}') }
        }
      ]
    }
    dependsOn: [zones]
  }
]

output appsSubnetId string = '${network.id}/subnets/apps'
