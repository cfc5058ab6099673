// fails: unsupported latin1
new TextDecoder("latin1");
