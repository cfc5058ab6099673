// The program around each Safescript case, whose expression replaces the string in `act`.

same = (item) => { return item }
isOne = (item) => { return item == 1 }
last = (before, item) => { return item }
append = (array, element) => { return arrayAppend({ array, element }).array }
prepend = (text, item) => { return "ab" + text }
concat = (text, item) => { return stringConcat([text, item]).result }
nest = (inner, item) => { return [inner] }
double = (inner, item) => { return [inner, inner] }
mergeIn = (a, b) => { return merge({ a, b }).result }
send = (value) => { return drop({ value }) }
fetchOne = (item) => { return httpRequest({ host: "a.example" }).status }

act = (given, turn) => {
  x = given.x
  keys = given.keys
  result = "ACTION"
  return given
}

actOften = (given, turn) => { return reduce(act, given, given.turns) }

main = (x) => {
  key = aesGenerateKey().key
  signing = generateEd25519KeyPair()
  exchange = generateX25519KeyPair()
  identity = exportIdentity({
    signingPrivateKey: signing.privateKey,
    encryptionPrivateKey: exchange.privateKey,
  })
  keys = { key, signing, exchange, identity, sealed: aesEncrypt({ plaintext: "a", key }) }
  hundred = stringReplace({ haystack: "aaaaaaaaaa", needle: "a", replacement: "aaaaaaaaaa" })
  turns = stringSplit({ text: hundred + hundred + hundred, delimiter: "" }).parts
  given = { x, keys, turns }
  mark({})
  act(given, 0)
  mark({})
  return reduce(actOften, given, turns).turns.length
}
