// fails: limit a number may have
JSON.parse("0." + "1".repeat(600000));
