// fails: limit squared lengths
("a" + "\u0f73".repeat(255)).repeat(2).localeCompare("\u00e9");
