// Sequences of protocol frames, the bytes of one message, and snapshot files.

#include <google/protobuf/descriptor.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/stubs/logging.h>

#include <utility>

#include "client/cpp/snapshot_file.h"
#include "server/embedded/embedded_service.h"
#include "server/transport/message_size.h"
#include "server/transport/skim.h"
#include "tests/fuzz/targets/checked_run.h"
#include "tests/fuzz/targets/grammar.h"
#include "tests/fuzz/targets/targets.h"

namespace sandglass::fuzz {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

constexpr int kMaxFrames = 40;

std::string TextFor(const std::string& field, Choices& choices) {
  if (field.ends_with("json")) return DataGrammar().Expand("json", choices);
  if (field == "parse") return SandScriptGrammar().Expand("chunk", choices);
  return SandScriptGrammar().Expand(field == "get" ? "variable" : "binding", choices);
}

void Fill(Message& message, Choices& choices);

void SetField(Message& message, const FieldDescriptor* field, Choices& choices) {
  const google::protobuf::Reflection& access = *message.GetReflection();
  const bool repeated = field->is_repeated();
  if (field->cpp_type() == FieldDescriptor::CPPTYPE_MESSAGE) {
    Fill(repeated ? *access.AddMessage(&message, field) : *access.MutableMessage(&message, field),
         choices);
  } else if (field->cpp_type() == FieldDescriptor::CPPTYPE_STRING) {
    const std::string text = TextFor(field->name(), choices);
    repeated ? access.AddString(&message, field, text) : access.SetString(&message, field, text);
  } else if (repeated) {
    return;
  } else if (field->cpp_type() == FieldDescriptor::CPPTYPE_UINT64) {
    access.SetUInt64(&message, field, choices.Number());
  } else if (field->cpp_type() == FieldDescriptor::CPPTYPE_UINT32) {
    access.SetUInt32(&message, field, choices.Number());
  } else if (field->cpp_type() == FieldDescriptor::CPPTYPE_ENUM) {
    access.SetEnumValue(&message, field, static_cast<int>(choices.Below(16)));
  } else if (field->cpp_type() == FieldDescriptor::CPPTYPE_BOOL) {
    access.SetBool(&message, field, choices.OneIn(2));
  }
}

// Sets a few fields of any message, so that new fields of the protocol are covered as they come.
void Fill(Message& message, Choices& choices) {
  const google::protobuf::Descriptor& type = *message.GetDescriptor();
  if (type.field_count() == 0 || choices.exhausted()) return;
  do {
    SetField(message, type.field(static_cast<int>(choices.Below(type.field_count()))), choices);
  } while (choices.OneIn(2));
}

// A start that is likely to run, and sure to end soon.
void FillStart(v1::Start& start, Choices& choices) {
  start.set_journal(choices.OneIn(2));
  start.set_session(choices.OneIn(3));
  if (!start.session()) {
    start.mutable_program()->set_language(v1::LANGUAGE_SANDSCRIPT);
    start.mutable_program()->set_source(SandScriptGrammar().Expand("effectful_program", choices));
  }
  for (const HostFunction& function : SmallRun().host_functions) {
    v1::HostFunction& declared = *start.add_host_functions();
    declared.set_name(function.name);
    declared.set_returns_promise(function.returns_promise);
  }
  if (choices.OneIn(2)) Fill(start, choices);
  // Only Safescript can make the service send a request, and a fuzzer must open no connection.
  if (start.program().language() == v1::LANGUAGE_SAFESCRIPT) start.clear_program();
  v1::Quotas& quotas = *start.mutable_quotas();
  const Quotas small = SmallRun().quotas;
  if (!quotas.has_fuel() || quotas.fuel() > small.fuel) quotas.set_fuel(small.fuel);
}

v1::ClientFrame AnyFrame(Choices& choices) {
  v1::ClientFrame frame;
  frame.set_execution_id(choices.Below(4));
  switch (choices.Below(8)) {
    case 0:
      FillStart(*frame.mutable_start(), choices);
      break;
    case 1:
      frame.mutable_resume()->set_version(1);
      frame.mutable_resume()->add_journal()->set_kind(v1::JOURNAL_KIND_SEED);
      Fill(*frame.mutable_resume(), choices);
      FillStart(*frame.mutable_resume()->mutable_start(), choices);
      break;
    case 2:
      frame.set_more_fuel(choices.Number());
      break;
    case 3:
      if (choices.OneIn(2)) frame.mutable_cancel();
      break;
    case 4:
      Fill(*frame.mutable_reply(), choices);
      break;
    default:
      Fill(*frame.mutable_command(), choices);
  }
  return frame;
}

server::EmbeddedService& SharedService() {
  static server::EmbeddedService service;
  return service;
}

void CheckStillServes() {
  v1::RunRequest request;
  request.mutable_program()->set_language(v1::LANGUAGE_SANDSCRIPT);
  request.mutable_program()->set_source("return 6 * 7");
  Require(SharedService().Run(std::move(request)).result_json() == "42", "the service is broken");
}

void CheckResponse(const v1::ExecuteResponse& response) {
  for (const v1::ServerFrame& frame : response.frames()) {
    for (const v1::Failure* failure : {&frame.failed().failure(), &frame.command_result().failure(),
                                       &frame.command_result().run().error()}) {
      Require(failure->code() != "internal", failure->message());
    }
  }
}

// Sends the frames, and then one more run, whose end shows that the stream has not stalled.
void Converse(const std::vector<v1::ClientFrame>& frames) {
  constexpr uint64_t kLastId = 1000;
  const std::unique_ptr<server::EmbeddedStream> stream = SharedService().Execute();
  v1::ExecuteRequest request;
  for (const v1::ClientFrame& frame : frames) {
    *request.add_frames() = frame;
    stream->Write(std::exchange(request, {}));
  }
  v1::ClientFrame& last = *request.add_frames();
  last.set_execution_id(kLastId);
  last.mutable_start()->mutable_program()->set_language(v1::LANGUAGE_SANDSCRIPT);
  last.mutable_start()->mutable_program()->set_source("return 1");
  stream->Write(std::move(request));
  bool answered = false;
  for (v1::ExecuteResponse response; !answered && stream->Read(&response);) {
    CheckResponse(response);
    for (const v1::ServerFrame& frame : response.frames()) {
      answered |= frame.execution_id() == kLastId;
    }
  }
  Require(stream->error().find("UTF-8") == std::string::npos, stream->error());
  CheckStillServes();
}

void Damage(std::string& bytes, Choices& choices) {
  const size_t at = choices.Below(bytes.size() + 1);
  const size_t removed = choices.Number();
  bytes.replace(at, removed, choices.Bytes(8));
}

// All of a request that matters once its starts are refused.
std::string WithoutStarts(v1::ExecuteRequest request) {
  request.DiscardUnknownFields();
  for (v1::ClientFrame& frame : *request.mutable_frames()) {
    if (frame.has_start()) frame.mutable_start()->Clear();
  }
  return request.SerializeAsString();
}

}  // namespace

void FuzzFrames(std::string_view input) {
  Choices choices(input);
  std::vector<v1::ClientFrame> frames;
  while (frames.size() < kMaxFrames && !choices.exhausted()) frames.push_back(AnyFrame(choices));
  Converse(frames);
}

// Our own readers of a message agree with protobuf's, however the bytes are split.
void FuzzMessage(std::string_view input) {
  const google::protobuf::LogSilencer silencer;
  Choices choices(input);
  const int piece_bytes = 1 + static_cast<int>(choices.Below(200));
  std::string bytes;
  while (!choices.exhausted()) {
    v1::ExecuteRequest part;
    Fill(part, choices);
    bytes += part.SerializeAsString();
    if (choices.OneIn(4)) Damage(bytes, choices);
  }
  const auto pieces = [&] {
    return std::make_unique<google::protobuf::io::ArrayInputStream>(bytes.data(), bytes.size(),
                                                                    piece_bytes);
  };
  server::HasFewEnoughParts(*pieces(), *v1::ExecuteRequest::descriptor());
  v1::ExecuteRequest skimmed;
  const bool was_skimmed = server::Skim(*pieces(), skimmed);
  v1::ExecuteRequest whole;
  if (!whole.ParseFromString(bytes)) return;
  Require(was_skimmed, "a good message is refused");
  Require(WithoutStarts(skimmed) == WithoutStarts(whole), "a skimmed message differs");
}

// A damaged file is refused, or else holds just what was sealed.
void FuzzSnapshot(std::string_view input) {
  const google::protobuf::LogSilencer silencer;
  if (const auto raw = client::Unseal(input); !raw.ok()) CheckFailure(raw.failure(), {});
  Choices choices(input);
  v1::Snapshot snapshot;
  Fill(snapshot, choices);
  snapshot.set_version(1);
  FillStart(*snapshot.mutable_start(), choices);
  std::string file = client::Seal(snapshot);
  Require(client::Unseal(file).ok(), "a sealed snapshot is refused");
  Damage(file, choices);
  const Result<v1::Snapshot> damaged = client::Unseal(file);
  if (!damaged.ok()) return CheckFailure(damaged.failure(), {});
  Require(damaged->DebugString() == snapshot.DebugString(), "damage went unnoticed");
}

}  // namespace sandglass::fuzz
