// What generated code calls for the parts of the language that have no instruction. Each is a
// Native; its comment lists its arguments. A key is any value that converts without running script.

#pragma once

#include "core/vm/function.h"

namespace sandglass::sandscript::runtime {

// runtime_variables.cc
Value DeclareSessionVariable(Vm& vm, const Arguments& args);     // name, its value if it is new
Value InitializeSessionVariable(Vm& vm, const Arguments& args);  // name, value, is constant
Value ThrowConstantAssignment(Vm& vm, const Arguments& args);

// runtime_literals.cc
Value ParseBigInt(Vm& vm, const Arguments& args);        // digits
Value NewRegExp(Vm& vm, const Arguments& args);          // pattern, flags
Value GetTemplateObject(Vm& vm, const Arguments& args);  // list of the cooked, then the raw strings
Value AppendSpread(Vm& vm, const Arguments& args);       // array, iterable
Value SpreadProperties(Vm& vm, const Arguments& args);   // object, source
Value SetLiteralPrototype(Vm& vm, const Arguments& args);  // object, value
Value SetFunctionName(Vm& vm, const Arguments& args);      // function, key, prefix
Value DefineMethod(Vm& vm, const Arguments& args);         // object, key, function, is enumerable
Value DefineGetter(Vm& vm, const Arguments& args);         // likewise
Value DefineSetter(Vm& vm, const Arguments& args);         // likewise

// runtime_properties.cc
Value DeleteProperty(Vm& vm, const Arguments& args);  // base, any value as its key
Value CopyRest(Vm& vm, const Arguments& args);        // source, array of the keys to leave out
Value ThrowCannotDestructure(Vm& vm, const Arguments& args);  // source, first name or undefined
Value ToEnumeratedObject(Vm& vm, const Arguments& args);      // subject of a for...in
Value EnumerateKeys(Vm& vm, const Arguments& args);           // object

// runtime_iterators.cc. The first two give an array of the iterator and its `next`.
Value GetIterator(Vm& vm, const Arguments& args);          // iterable
Value GetAsyncIterator(Vm& vm, const Arguments& args);     // iterable
Value CheckIteratorResult(Vm& vm, const Arguments& args);  // result
Value ThrowMissingThrowMethod(Vm& vm, const Arguments& args);

// runtime_classes.cc. A heritage is Empty if there is no `extends`.
Value NewClassPrototype(Vm& vm, const Arguments& args);     // heritage
Value LinkClass(Vm& vm, const Arguments& args);             // constructor, prototype, heritage
Value GetParentConstructor(Vm& vm, const Arguments& args);  // constructor
Value BindBoxedThis(Vm& vm, const Arguments& args);         // box, object
Value ThrowSuperCalledTwice(Vm& vm, const Arguments& args);
Value CheckConstructorResult(Vm& vm, const Arguments& args);  // result
Value GetSuper(Vm& vm, const Arguments& args);  // home object, any value as a key, this
Value SetSuper(Vm& vm, const Arguments& args);  // the same, and the value
Value ThrowSuperDeletion(Vm& vm, const Arguments& args);
Value NewPrivateName(Vm& vm, const Arguments& args);    // description
Value HasPrivate(Vm& vm, const Arguments& args);        // value, private name
Value AddPrivateMethod(Vm& vm, const Arguments& args);  // object, private name, function
Value AddPrivateGetter(Vm& vm, const Arguments& args);  // likewise
Value AddPrivateSetter(Vm& vm, const Arguments& args);  // likewise

}  // namespace sandglass::sandscript::runtime
