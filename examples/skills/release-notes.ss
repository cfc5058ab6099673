doc({ text: "# Release notes\n\nLists a milestone's merged pull requests, and posts them to a chat channel." })

isMerged = (pull: { merged: boolean }): boolean => {
  return pull.merged
}

addLine = (notes: string, pull: { number: number, title: string }): string => {
  return stringConcat([notes, "- ", pull.title, " (#", pull.number, ")\n"]).result
}

draft = (milestone: string, codeToken: string): string => {
  doc({ target: draft, text: "Returns the notes as Markdown, and posts nothing." })
  reply = httpRequest({
    host: "api.code.example",
    path: "/pulls?milestone=" + urlEncode(milestone).encoded,
    headers: { authorization: "Bearer " + codeToken },
  })
  assert({ condition: reply.status == 200, message: "could not list the pull requests" })
  merged = filter(isMerged, jsonParse(reply.body).value)
  return merged.length == 0 ? "" : reduce(addLine, "## " + milestone + "\n", merged)
}

main = (milestone: string, codeToken: string, chatToken: string): { posted: boolean } => {
  doc({ target: main, text: "Posts the notes, unless nothing was merged." })
  notes = draft(milestone, codeToken)
  if notes {
    reply = httpRequest({
      host: "chat.example",
      method: "POST",
      path: "/channels/releases",
      headers: { authorization: "Bearer " + chatToken, "content-type": "application/json" },
      body: jsonStringify({ value: { text: notes } }).text,
    })
    assert({ condition: reply.status == 200, message: "the chat refused the notes" })
  }
  return { posted: notes != "" }
}
