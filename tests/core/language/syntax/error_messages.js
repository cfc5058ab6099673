// An error quotes the source that was at fault.
const says = (body, message) => assertEqual(assertThrows(TypeError, body).message, message);
const reply = { items: {}, none: null };
says(() => { const { id } = reply.user; }, "Cannot destructure property 'id' of 'reply.user' as it is undefined.");
says(() => { ({} = reply.none); }, "Cannot destructure 'reply.none' as it is null.");
says(() => (({ id }) => id)(), "Cannot destructure property 'id' of 'undefined' as it is undefined.");
says(() => { for (const item of reply.items); }, "reply.items is not iterable");
says(() => [...reply], "reply is not iterable");
says(() => { const [first] = reply; }, "reply is not iterable");
says(() => new Set(reply), "an object is not iterable");
says(() => reply.items.map(String), "reply.items.map is not a function");
says(() => "a".toUppercase(), '"a".toUppercase is not a function');
says(() => reply.user.id, "Cannot read properties of undefined (reading 'id')");
