// The tests' host replies with the request's method, URL, `x-note` header and body. Nothing may be
// sent by a function that fails.

import expect from "./expect.ss"

get = (path) => { return httpRequest({ host: "API.example.com", path }).body }
send = (subdomain, headers) => {
  return httpRequest({ host: "example.com", subdomain, method: "post", path: "/in", headers, body: sha256("") }).body
}

requests = () => {
  return expect([map(get, ["/a", "/b?c=%2F"]), send("eu.shop-1", { "x-note": 7, absent: {}.x })],
                "[['GET https://api.example.com/a  ','GET https://api.example.com/b?c=%2F  ']," +
                "'POST https://eu.shop-1.example.com/in 7 47DEQpj8HBSa-_TImW-5JCeuQeRkm5NMpJWZG3hSuFU']")
}

failsOnAUserName = () => { return get("@example.org/") }
failsOnALongerHost = () => { return get(".example.org/") }
failsOnAPort = () => { return get(":8080/") }
failsOnALineBreakInThePath = () => { return get("/a\nb") }
failsOnASlashInTheSubdomain = () => { return send("example.org/", {}) }
failsOnAFragmentInTheSubdomain = () => { return send("example.org#", {}) }
failsOnALineBreakInTheSubdomain = () => { return send("a\n", {}) }
failsOnAHostHeader = () => { return send("", { hOsT: "example.org" }) }
failsOnAPaddedHostHeader = () => { return send("", { "host ": "example.org" }) }
failsOnALineBreakInAHeader = () => { return send("", { "x-note": "a\nb: c" }) }
failsOnAnotherMethod = () => { return httpRequest({ host: "example.com", method: "CONNECT" }) }
