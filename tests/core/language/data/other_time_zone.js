// fails: unsupported America/New_York
new Date(0).toLocaleString("en-US", { timeZone: "America/New_York" });
