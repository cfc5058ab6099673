// fails: unsupported resizable
new ArrayBuffer(8, { maxByteLength: 16 });
