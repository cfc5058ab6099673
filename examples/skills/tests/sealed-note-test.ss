import { leave, read } from "../sealed-note.ss"

// A store with no memory: a note's id is the note itself.
store = (method: string, path: string, body: string = "") => {
  stored = { status: 201, body: jsonStringify({ value: { id: base64urlEncode(body).encoded } }).text }
  id = stringSplit({ text: path, delimiter: "/" }).parts[2]
  return method == "POST" ? stored : { status: 200, body: base64urlDecode(id).text }
}

theRecipientCanReadIt = () => {
  recipient = generateX25519KeyPair()
  id = override(leave, { httpRequest: store })("The code is 4711.", recipient.publicKey)
  return assert(override(read, { httpRequest: store })(id, recipient.privateKey) == "The code is 4711.")
}

theStoreCannot = () => {
  id = override(leave, { httpRequest: store })("The code is 4711.", generateX25519KeyPair().publicKey)
  return assert(!stringIncludes({ haystack: base64urlDecode(id).text, needle: "The code is" }))
}
