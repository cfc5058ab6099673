import expect from "./expect.ss"

groups = (text, pattern) => { return stringRegex({ text, pattern }).groups }
isBase64 = (text, length: string) => { return stringRegex({ text, pattern: "^[\\w-]{" + length + "}$" }).match }

json = () => {
  parsed = jsonParse(" {\"b\": [1e2, -0.5, null], \"1\": \"\\ud83d\\ude00\\ud800\"} ")
  return expect(parsed, "{'value':{'1':'😀\\ud800','b':[100,-0.5,null]}}")
}

concatenation = () => {
  return expect(stringConcat(["a", 1.5, true, {}.x, stringLower("B"), [1, [2, {}.x]]]).result, "'a1.5trueb1,2,'")
}

searching = () => {
  return expect([stringIncludes({ haystack: "a1", needle: 1 }).result,
                 stringIncludes({ haystack: ["ab", 2], needle: "a" }).result,
                 stringIncludes({ haystack: ["ab", 2], needle: 2 }).result], "[true,false,true]")
}

replacing = () => {
  return expect([stringReplace({ haystack: "aaa", needle: "aa", replacement: "[$&$$$1]" }),
                 stringReplace({ haystack: "x-y-z", needle: "-", replacement: "$`", all: false })],
                "[{'result':'[aa$$1]a','count':1},{'result':'xxy-z','count':2}]")
}

regularExpressions = () => {
  return expect([groups("ab", "(a)|(b)"), groups("x", "(y)"), groups("a\n", "(a)$"), groups("é1", "(\\w)"),
                 groups("abab", "(?<pair>..)\\k<pair>"), groups("a-1 ", "([\\w-.]+)\\s"), groups("{,2}", "({,2})"),
                 groups("b", "(a)?\\1(b)"), groups("😀", "^(..)$")],
                "[['a',null],[],[],['1'],['ab'],['a-1'],['{,2}'],[null,'b'],['😀']]")
}

splitting = () => {
  halves = stringSplit({ text: "😀", delimiter: "" })
  return expect([halves.parts, halves[0] + halves[1], stringSplit({ text: "", delimiter: "" }).parts],
                "[['\\ud83d','\\ude00'],'😀',[]]")
}

encodings = () => {
  return expect([stringLower("ΟΔΟΣ İ").result, urlEncode("a b/é~*").encoded, urlEncode(12).encoded,
                 base64urlEncode({ data: "ÿ?>" }).encoded, base64urlDecode("w78/\nPg==").text, base64urlDecode("_w").text],
                "['οδος i̇','a%20b%2F%C3%A9~*','12','w78_Pg','ÿ?>','�']")
}

records = () => {
  picked = pick({ obj: jsonParse("{\"a\":1,\"b\":2,\"c\":3}"), keys: ["c", stringLower("A"), "x"] })
  return expect([picked.obj, merge({ a: picked, b: sha256("") }).result, merge({ objects: [{ z: 1 }, { "0": 2, z: 3 }] }).result],
                "[{'a':1,'c':3},{'a':1,'c':3,'hash':'47DEQpj8HBSa-_TImW-5JCeuQeRkm5NMpJWZG3hSuFU'},{'0':2,'z':3}]")
}

multipart = () => {
  form = buildMultipartBody({ fields: { n: 1 }, files: [{ name: "f", filename: "a.txt", content: "hi", contentType: "text/plain" }] })
  return expect(stringReplace({ haystack: form.body, needle: form.boundary, replacement: "B" }).result,
                "'--B\\r\\nContent-Disposition: form-data; name=\\'n\\'\\r\\n\\r\\n1\\r\\n" +
                "--B\\r\\nContent-Disposition: form-data; name=\\'f\\'; filename=\\'a.txt\\'\\r\\n" +
                "Content-Type: text/plain\\r\\n\\r\\nhi\\r\\n--B--\\r\\n'")
}

multipartFileFromAnOp = () => {
  file = merge({ a: { name: "f", filename: "a.txt" }, b: { content: "hi", contentType: "text/plain" } })
  return expect(stringIncludes({ haystack: buildMultipartBody({ files: [file] }).body, needle: "a.txt" }).result, "true")
}

sources = () => {
  return expect([timestamp() > 1600000000000, isBase64(randomBytes(3), "4"), doc({ text: "", target: sources })], "[true,true,{}]")
}

// The key and the message are test 1 of RFC 8032.
signing = () => {
  privateKey = "MC4CAQAwBQYDK2VwBCIEIJ1hsZ3v_VpguoRK9JLsLMREScVpezJpGXA7rAMcrn9g"
  return expect([ed25519PublicFromPrivate(privateKey).publicKey, ed25519Sign({ data: "", privateKey }).signature],
                "['11qYAYKxCrfVS_7TyWQHOg7hcvPapiMlrwIaaPcHURo'," +
                "'5VZDAMNgrHKQhuLMgG6CioSHfx645dl02HPgZSJJAVVfuIIVkKM7rMYeOXAc-bRr0lv18FlbviRlUUFDjnoQCw']")
}

// The keys are Alice's and Bob's from RFC 7748.
keyAgreement = () => {
  derived = x25519DeriveKey({
    myPrivateKey: "MC4CAQAwBQYDK2VuBCIEIHcHbQpzGKV9PBbBclGyZkXfTC-H68CZKrF3-6UduSwq",
    theirPublicKey: "3p7bfXt9wbTTW2HC7OQ1Nz-DQ8hbeGdNrfx-FG-IK08",
    salt: "c2FsdA",
    info: "notes",
  })
  return expect(derived.derivedKey, "'4CqLEW-YTPWCkAYyyEQIh8nWxu90lx4hF88ha3TKYf4'")
}

sealing = () => {
  mine = generateX25519KeyPair()
  theirs = generateX25519KeyPair()
  sealed = aesEncrypt({ plaintext: "é", key: x25519DeriveKey({ privateKey: mine.privateKey, publicKey: theirs.publicKey }) })
  key = x25519DeriveKey({ privateKey: theirs.privateKey, publicKey: mine.publicKey })
  short = "AAAAAAAAAAAAAAAAAAAAAA"
  return expect([aesDecrypt({ ciphertext: sealed, key }).plaintext,
                 aesDecrypt({ ciphertext: aesEncrypt({ plaintext: "", key: short }), key: short }).plaintext], "['é','']")
}

identities = () => {
  signing = generateEd25519KeyPair()
  encryption = generateX25519KeyPair()
  keys = { signingPrivateKey: signing.privateKey, encryptionPrivateKey: encryption.privateKey }
  back = importIdentity({ exported: exportIdentity({ keys }) })
  return expect([back.signingPublicKey == signing.publicKey, back.encryptionPublicKey == encryption.publicKey], "[true,true]")
}

failsAsserting = () => { return assert({}.x) }
failsOnLooseJson = () => { return jsonParse("[NaN]") }
failsPrintingARecord = () => { return stringConcat([{}]) }
failsOnAnEmptyNeedle = () => { return stringReplace({ haystack: "a", needle: "", replacement: "" }) }
failsOnABadPattern = () => { return groups("a", "(?i)a") }
failsOnBadBase64 = () => { return base64urlDecode("YQ=") }
failsWithoutAField = () => { return sha256({ text: "a" }) }
failsOnTooManyBytes = () => { return randomBytes(65537) }
failsOnABareSeed = () => { return ed25519PublicFromPrivate(aesGenerateKey()) }
failsOnTheWrongCurve = () => { return x25519PublicFromPrivate(generateEd25519KeyPair().privateKey) }
failsOnAShortKey = () => { return aesEncrypt({ plaintext: "", key: "AAAA" }) }
failsOnTheWrongKey = () => {
  return aesDecrypt({ ciphertext: aesEncrypt({ plaintext: "a", key: aesGenerateKey() }), key: aesGenerateKey() })
}
failsOnAWeakPoint = () => {
  return x25519DeriveKey({ privateKey: generateX25519KeyPair().privateKey, publicKey: "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA" })
}
