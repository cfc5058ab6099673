doc({ text: "# Uptime\n\nChecks every region at once, and pages the on-call engineer about those that are down." })

probe = (region: string): { region: string, up: boolean } => {
  reply = httpRequest({ host: "shop.example", subdomain: region, path: "/health", timeout: 2000 })
  return { region, up: reply.status == 200 }
}

isDown = (result: { up: boolean }): boolean => {
  return !result.up
}

regionOf = (result: { region: string }): string => {
  return result.region
}

main = (regions: string[], pagerKey: string): { down: string[], incident: string } => {
  doc({ target: main, text: "Pages at most once. The same outage always has the same `dedupKey`." })
  down = map(regionOf, filter(isDown, map(probe, regions)))
  incident = ""
  if down.length > 0 {
    summary = stringConcat(["Down: ", down]).result
    reply = httpRequest({
      host: "pager.example",
      method: "POST",
      path: "/incidents",
      headers: { "x-api-key": pagerKey },
      body: jsonStringify({ value: { summary, dedupKey: sha256(summary).hash } }).text,
    })
    assert({ condition: reply.status == 201, message: "the page was not delivered" })
    incident = jsonParse(reply.body).value.id
  }
  return { down, incident }
}
