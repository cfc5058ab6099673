class HttpError extends Error {
  constructor(status) {
    super(`status ${status}`, { cause: status });
    this.name = "HttpError";
  }
}
const error = new HttpError(404);
assertEqual([String(error), error.cause, Object.keys(error)], ["HttpError: status 404", 404, ["name"]]);
assert(RangeError("far").stack.startsWith("RangeError: far"));
error.stack = "replaced";
assertEqual(error.stack, "replaced");
Error.captureStackTrace(error, HttpError);
assert(error.stack.startsWith("HttpError: status 404"));

assertEqual([Object.hasOwn(Error(), "message"), "cause" in Error("", {})], [false, false]);
assertEqual(Object.getPrototypeOf(TypeError), Error);
assertEqual(new AggregateError(new Set([1, 2]), "both").errors, [1, 2]);

const aborted = new DOMException("stopped", "AbortError");
assertEqual([aborted instanceof Error, String(aborted), aborted.code], [true, "AbortError: stopped", 20]);
