// fails: unsupported de-DE
(1234.5).toLocaleString("de-DE");
