// Makes many calls at once.
const ids = Array.from({ length: args.calls }, (_, id) => id);
const accounts = await Promise.all(ids.map((id) => Tools.getAccount(id)));
return accounts.filter((account) => account.plan === "business").length;
