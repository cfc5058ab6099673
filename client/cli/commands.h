// The commands. Each returns the process's exit status, or throws CommandError.

#pragma once

namespace sandglass::cli {

class Context;
struct Options;

using Command = int (*)(Context&);

// Runs a command, reports its failure, and ends the process.
[[noreturn]] void Execute(Command command, const Options& options);
[[noreturn]] void RefuseUsage(const char* message, const Options& options);

int Run(Context& context);
int Resume(Context& context);
int Test(Context& context);

int Signature(Context& context);
int Hash(Context& context);
int Skill(Context& context);
int TranspileToTypeScript(Context& context);
int TranspileToPython(Context& context);
int Diff(Context& context);
int Pin(Context& context);
int Prompt(Context& context);

int Script(Context& context);
int Get(Context& context);
int Repl(Context& context);

int Bench(Context& context);
int Playground(Context& context);

}  // namespace sandglass::cli
