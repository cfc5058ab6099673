// What commands print: events for a program with --json, and otherwise text for a person.

#pragma once

#include <cstdio>
#include <string>
#include <string_view>

#include "client/cli/command_error.h"
#include "core/base/json_text.h"

namespace sandglass::cli {

// Any thread. Writes and flushes. If standard output cannot be written, the process ends with 1.
void Print(std::string_view text, FILE* stream = stdout);
void PrintLine(std::string text, FILE* stream = stdout);

JsonObjectWriter Event(std::string_view kind);
void PrintEvent(const JsonObjectWriter& event);

// A string as it is, and other JSON indented.
void PrintValue(std::string_view json);
void PrintLog(const v1::Log& log, bool as_json);
void PrintError(const CommandError& error, bool as_json);

// Adds a failure's code, message and place.
JsonObjectWriter& AddFailure(JsonObjectWriter& object, const v1::Failure& failure);

}  // namespace sandglass::cli
