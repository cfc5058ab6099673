// fails: limit international host
new URL("https://" + "é".repeat(300));
