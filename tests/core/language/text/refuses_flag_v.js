// fails: unsupported flag v
try { new RegExp("a", "v"); } catch {}
