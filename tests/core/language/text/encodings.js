assertEqual([encodeURIComponent("a/é 😀~"), encodeURI("/a b?c=é#[d]")], ["a%2F%C3%A9%20%F0%9F%98%80~", "/a%20b?c=%C3%A9#%5Bd%5D"]);
assertEqual([decodeURIComponent("€%2f%F0%9F%98%80+"), decodeURI("%2f%41%3F")], ["€/😀+", "%2fA%3F"]);
assertThrows(URIError, () => encodeURI("a\udc00"));
for (const bad of ["%", "%4", "%zz", "%80", "%E2%82", "%E2%82x", "%ED%A0%80", "%F4%90%80%80", "%FF"]) {
  assertThrows(URIError, () => decodeURIComponent(bad));
}

assertEqual(["", "a", "ab", "abc", "\xfb\xff\xfe", "€é".slice(1)].map((text) => btoa(text)), ["", "YQ==", "YWI=", "YWJj", "+//+", "6Q=="]);
assertEqual(["YQ", "YQ==", " Y W\r\nI= ", ""].map((text) => atob(text)), ["a", "a", "ab", ""]);
for (const bad of ["Y", "YQ=", "YQ===", "Y=Q=", "====", "-_-_", "YWJ€"]) {
  assertEqual(assertThrows(Error, () => atob(bad)).name, "InvalidCharacterError");
}
assertEqual(assertThrows(Error, () => btoa("€")).name, "InvalidCharacterError");
const everyByte = String.fromCharCode(...Array(256).keys()).repeat(10);
assertEqual(atob(btoa(everyByte)), everyByte);

const encoder = new TextEncoder();
assertEqual([...encoder.encode("é\ud83d😀\ude00")], [195, 169, 239, 191, 189, 240, 159, 152, 128, 239, 191, 189]);
assertEqual(encoder.encodeInto("a😀€", new Uint8Array(7)), { read: 3, written: 5 });
const marked = encoder.encode("\ufeff€😀\ufeff");
assertEqual([new TextDecoder().decode(marked.buffer), new TextDecoder(" UTF8", { ignoreBOM: true }).decode(marked)], ["€😀\ufeff", "\ufeff€😀\ufeff"]);
assertEqual(new TextDecoder().decode(new Uint8Array([0xe2, 0x82, 0x41, 0xc0, 0x80])), "\ufffdA\ufffd\ufffd");
assertThrows(TypeError, () => new TextDecoder("utf-8", { fatal: true }).decode(new Uint8Array([0xff])));
assertThrows(TypeError, () => new TextDecoder().decode("text"));

const stream = new TextDecoder();
assertEqual([...marked, 0xe2].map((byte) => stream.decode(Uint8Array.of(byte), { stream: true })).join(""), "€😀\ufeff");
assertEqual(stream.decode(), "\ufffd");

// Long text is encoded in pieces, and no piece may end inside a character.
const long = "a" + "😀".repeat(9000);
assertEqual([encoder.encode(long).length, new TextDecoder().decode(encoder.encode(long))], [36001, long]);
assertEqual(assertThrows(URIError, () => decodeURIComponent("100%")).message, "URI malformed");

// A fatal decoder keeps nothing of a chunk that it refused.
const strictDecoder = new TextDecoder("utf-8", { fatal: true });
assertThrows(TypeError, () => strictDecoder.decode(new Uint8Array([0xff, 0xe2]), { stream: true }));
assertEqual(strictDecoder.decode(new Uint8Array([0xef, 0xbb, 0xbf, 0x41])), "A");
