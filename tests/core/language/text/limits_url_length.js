// fails: limit A URL may have
new URL("https://a.example/" + "a".repeat(200_000));
