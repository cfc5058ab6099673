// fails: unsupported Function
new Function("return 1");
