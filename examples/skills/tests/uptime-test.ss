import main as checkUptime from "../uptime.ss"

// Only the "eu" region is up. The pager's incident id is the summary that it was sent.
world = (host: string, subdomain: string = "", body: string = "{}") => {
  page = { status: 201, body: jsonStringify({ value: { id: jsonParse(body).value.summary } }).text }
  return host == "pager.example" ? page : { status: subdomain == "eu" ? 200 : 503, body: "" }
}

pagesOnceForAllThatAreDown = () => {
  report = override(checkUptime, { httpRequest: world })(["us", "eu", "ap"], "key")
  return assert({ condition: report.incident == "Down: us,ap", message: report.incident })
}

doesNotPageWhenAllIsWell = () => {
  report = override(checkUptime, { httpRequest: world })(["eu"], "key")
  return assert(report.incident == "")
}
