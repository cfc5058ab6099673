// fails: limit combining marks
("e" + "\u0301".repeat(1000)).normalize();
