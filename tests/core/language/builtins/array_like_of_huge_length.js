// fails: fuel
Array.prototype.indexOf.call({ length: 2 ** 53 - 1 }, 1, 2 ** 40);
