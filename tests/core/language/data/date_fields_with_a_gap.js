// fails: unsupported combination
new Date(0).toLocaleTimeString("en-US", { hour: "numeric", second: "numeric" });
