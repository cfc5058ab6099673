// fails: unsupported RegExp.$1
if (/(a)/.test("a")) RegExp.$1;
