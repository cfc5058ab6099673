// fails: unsupported file:
new URL("file:///etc/hosts");
