// Takes many rows and returns them all, changed.
return args.rows.map((row) => ({ ...row, balance: row.balance * 2 }));
