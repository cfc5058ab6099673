// fails: limit combining marks
("a" + "\u0301\u0323".repeat(200)).localeCompare("\u00e9");
