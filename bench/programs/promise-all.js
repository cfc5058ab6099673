// One wide Promise.all, and chains of then.
"use strict";
const SIZE = 50000;
const jobs = Array.from({ length: SIZE }, (_, i) =>
  new Promise((resolve, reject) => (i % 10 ? resolve(i) : reject(i)))
    .then((n) => n + 1)
    .catch(() => 0)
    .finally(() => {}),
);
Promise.all(jobs).then((values) => console.log(values.reduce((sum, n) => sum + n, 0)));
