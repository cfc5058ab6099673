doc({ text: "# Sealed notes\n\nLeaves a note that only its recipient can read. The store sees only ciphertext." })

keyBetween = (myPrivateKey: string, theirPublicKey: string, salt: string): string => {
  return x25519DeriveKey({ myPrivateKey, theirPublicKey, salt, info: "sealed note" }).derivedKey
}

seal = (text: string, recipientPublicKey: string) => {
  sender = generateX25519KeyPair()
  salt = randomBytes(16).bytes
  sealed = aesEncrypt({ plaintext: text, key: keyBetween(sender.privateKey, recipientPublicKey, salt) })
  return { sender: sender.publicKey, salt, iv: sealed.iv, ciphertext: sealed.ciphertext }
}

unseal = (note: { sender: string, salt: string, iv: string, ciphertext: string }, privateKey: string): string => {
  key = keyBetween(privateKey, note.sender, note.salt)
  return aesDecrypt({ ciphertext: note.ciphertext, iv: note.iv, key }).plaintext
}

leave = (text: string, recipientPublicKey: string): string => {
  doc({ target: leave, text: "Seals and stores `text`, and returns the note's id." })
  body = jsonStringify({ value: seal(text, recipientPublicKey) }).text
  reply = httpRequest({ host: "notes.example", method: "POST", path: "/notes", body })
  assert({ condition: reply.status == 201, message: "the note was not stored" })
  return jsonParse(reply.body).value.id
}

read = (id: string, privateKey: string): string => {
  doc({ target: read, text: "Fetches and opens a note. The signature shows that `privateKey` reaches no host." })
  reply = httpRequest({ host: "notes.example", path: "/notes/" + urlEncode(id).encoded })
  assert({ condition: reply.status == 200, message: "there is no such note" })
  return unseal(jsonParse(reply.body).value, privateKey)
}
