// The hubs that a config names. It makes no resource.
param settings object

var branches = flatten(map(items(settings.?windows ?? {}), window => items(window.value.?branches ?? {})))

// A branch may be just its condition. ARM cannot ask for a value's type, but its JSON tells.
var branchesInFull = filter(branches, branch => startsWith(string([branch.value]), '[{'))
var named = concat(map(branchesInFull, branch => branch.value.?hub), [settings.?rejected.?hub])
var distinct = union(map(named, hub => toLower(hub ?? 'sessions')), [])

output input { hub: string, group: string } = {
  hub: toLower(settings.?input.?hub ?? 'events')
  group: settings.?input.?consumer_group ?? '$Default'
}

@description('Those of branches, and the one for rejections.')
output branchHubs string[] = filter(distinct, hub => hub != 'sessions')
