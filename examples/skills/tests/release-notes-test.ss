import { draft, main } from "../release-notes.ss"

services = (host: string, path: string, headers: { authorization: string }) => {
  token = host == "chat.example" ? "chat-token" : "code-token"
  pulls = [
    { number: 12, title: "Add search", merged: true },
    { number: 13, title: "Try a new logo", merged: false },
  ]
  return {
    status: headers.authorization == "Bearer " + token ? 200 : 401,
    body: jsonStringify(path == "/pulls?milestone=v2%20beta" ? pulls : []).text,
  }
}

listsOnlyMergedWork = () => {
  notes = override(draft, { httpRequest: services })("v2 beta", "code-token")
  return assert({ condition: notes == "## v2 beta\n- Add search (#12)\n", message: notes })
}

givesEachHostItsOwnToken = () => {
  return assert(override(main, { httpRequest: services })("v2 beta", "code-token", "chat-token").posted)
}

staysQuietAboutAnEmptyMilestone = () => {
  return assert(!override(main, { httpRequest: services })("v3", "code-token", "wrong").posted)
}
