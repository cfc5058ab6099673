const base = "https://user@site.example/a/b?q#f";
for (const [input, expected] of [
  [" HTTP://EXAMPLE.com:80/%2e%2E/x/./y z\n?a b'#c d` ", "http://example.com/x/y%20z?a%20b%27#c%20d%60"],
  ["http:\\\\a.example\\b\\..", "http://a.example/"],
  ["https://a@b:c:d@host.example:0443", "https://a%40b:c%3Ad@host.example/"],
  ["https://Bücher.example./é", "https://xn--bcher-kva.example./%C3%A9"],
  ["http://0x7f.1/", "http://127.0.0.1/"],
  ["http://[0:0:1:0:0:0:1.2.3.4]:8", "http://[0:0:1::102:304]:8/"],
  ["https:c", "https://user@site.example/a/c"],
  ["../../..//c", "https://user@site.example//c"],
  ["//other.example", "https://other.example/"],
  ["?", "https://user@site.example/a/b?"],
  ["", "https://user@site.example/a/b?q"],
  ["mailto:Ann@example.com?subject=é", "mailto:Ann@example.com?subject=%C3%A9"],
  ["redis://Cache:6379", "redis://Cache:6379"],
]) {
  assertEqual(new URL(input, base).href, expected);
}
for (const bad of ["", "/a", "http://", "http://a b/", "http://a:65536", "http://a:1x", "http://1.2.3.256", "http://a.1", "http://[::1", "http://@/"]) {
  assertEqual([URL.canParse(bad), URL.parse(bad), assertThrows(TypeError, () => new URL(bad)).code], [false, null, "ERR_INVALID_URL"]);
}

const url = new URL("http://a.example:8080/p?x=1#");
const params = url.searchParams;
assertEqual([url.origin, url.host, url.hash, new URL("data:,x").origin], ["http://a.example:8080", "a.example:8080", "", "null"]);
Object.assign(url, { protocol: "https", host: "b.example:443/ignored", username: "é", pathname: "x?y", hash: "#h" });
Object.assign(url, { protocol: "mailto", hostname: "bad host", port: "none" });
params.append("y", "a b");
assertEqual(JSON.stringify(url), '"https://%C3%A9@b.example/x%3Fy?x=1&y=a+b#h"');
url.search = "z=3";
assertEqual([...params], [["z", "3"]]);
params.delete("z");
assertEqual([url.search, url.searchParams === params], ["", true]);
url.href = "http://c.example/?k=v";
assertEqual(params.get("k"), "v");
assertThrows(TypeError, () => (url.href = "nonsense"));

const form = new URLSearchParams("?b=%zz+%2B&&a==1&b=%FF&é");
assertEqual([...form], [["b", "%zz +"], ["a", "=1"], ["b", "\ufffd"], ["é", ""]]);
assertEqual([form.has("a", "=1"), form.has("a", "2"), form.getAll("b").length, form.get("c"), form.size], [true, false, 2, null, 4]);
form.sort();
assertEqual(`${form}`, "a=%3D1&b=%25zz+%2B&b=%EF%BF%BD&%C3%A9=");
form.set("b", "\ud800");
form.delete("a", "other");
const seen = [];
form.forEach((value, name) => seen.push(name + value));
assertEqual(seen, ["a=1", "b\ufffd", "é"]);
assertEqual([`${new URLSearchParams(new Map([[1, 2]]))}`, `${new URLSearchParams({ a: [1, 2], b: null })}`], ["1=2", "a=1%2C2&b=null"]);
assertThrows(TypeError, () => new URLSearchParams([["lonely"]]));
assertEqual([...new URLSearchParams({ "\ud800": 1, a: 0, "\ud801": 2 })], [["\ufffd", "2"], ["a", "0"]]);
