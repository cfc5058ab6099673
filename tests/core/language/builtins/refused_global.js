// fails: unsupported btoa
assertEqual(typeof Buffer, "undefined");
Buffer.from("text");
