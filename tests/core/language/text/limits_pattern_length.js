// fails: limit 100000 characters
try { new RegExp("a".repeat(100_001)); } catch {}
