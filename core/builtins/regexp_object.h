#pragma once

#include "core/regexp/regexp.h"
#include "core/vm/object.h"

namespace sandglass {

// A compiled pattern, which RegExp objects share. Scripts never see it.
class RegExpProgram : public Object {
 public:
  static const ObjectClass kClass;

  // Pays for compiling, unless this execution did so recently. Throws a SyntaxError for a bad
  // pattern, and Abort for one that is outside the subset or past a limit.
  static RegExpProgram* For(Vm& vm, String* source, regexp::Flags flags);

  regexp::Pattern pattern() const { return regexp::Pattern(code->data<uint32_t>()); }
  // The source as it would stand between the slashes of a literal.
  String* EscapedSource(Vm& vm) const;
  void Trace(Tracer& tracer) const;

  String* source;  // As it was given: not escaped.
  Bytes* code;
  ValueArray* group_keys;  // Null, or for each group the raw() of its name, or Empty.
  Shape* groups_shape;     // Of a match's `groups`; null if there are no names, or too many.
  RegExpProgram* next_with_same_source;
  regexp::Flags flags;
};

// Its first slot is always `lastIndex`.
class RegExpObject : public Object {
 public:
  static const ObjectClass kClass;

  // What a literal evaluates to. Throws as RegExpProgram::For does.
  static RegExpObject* New(Vm& vm, String* source, regexp::Flags flags);
  // A null shape means the usual one.
  static RegExpObject* New(Vm& vm, RegExpProgram* program, Shape* shape = nullptr);

  // The text of /source/flags. Runs no script.
  String* ToLiteral(Vm& vm) const;
  void Trace(Tracer& tracer) const;

  RegExpProgram* program;
};

// Throws a SyntaxError for bad flags, and Abort for `v`.
regexp::Flags ParseRegExpFlags(Vm& vm, String* letters);
String* FormatRegExpFlags(Vm& vm, regexp::Flags flags);
// /source/letters
String* FormatRegExp(Vm& vm, String* source, String* letters);

}  // namespace sandglass
