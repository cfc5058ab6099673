#include "server/transport/skim.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>

namespace sandglass::server {
namespace {

using google::protobuf::internal::WireFormatLite;
using google::protobuf::io::CodedInputStream;

constexpr uint32_t kFrameTag = WireFormatLite::MakeTag(v1::ExecuteRequest::kFramesFieldNumber,
                                                       WireFormatLite::WIRETYPE_LENGTH_DELIMITED);
constexpr uint32_t kIdTag = WireFormatLite::MakeTag(v1::ClientFrame::kExecutionIdFieldNumber,
                                                    WireFormatLite::WIRETYPE_VARINT);
constexpr uint32_t kStartTag = WireFormatLite::MakeTag(v1::ClientFrame::kStartFieldNumber,
                                                       WireFormatLite::WIRETYPE_LENGTH_DELIMITED);

// Encoders write the id first, and then the kind. Whatever else comes is parsed in full.
bool SkimFrame(CodedInputStream& input, v1::ClientFrame& frame) {
  if (input.ExpectTag(kIdTag)) {
    uint64_t id = 0;
    if (!input.ReadVarint64(&id)) return false;
    frame.set_execution_id(id);
  }
  if (input.ExpectTag(kStartTag)) {
    if (!WireFormatLite::SkipField(&input, kStartTag)) return false;
    frame.mutable_start();
  }
  return input.BytesUntilLimit() == 0 ||
         (frame.MergeFromCodedStream(&input) && input.ConsumedEntireMessage());
}

}  // namespace

bool Skim(google::protobuf::io::ZeroCopyInputStream& bytes, v1::ExecuteRequest& request) {
  CodedInputStream input(&bytes);
  while (const uint32_t tag = input.ReadTag()) {
    if (tag != kFrameTag) {
      if (!WireFormatLite::SkipField(&input, tag)) return false;
      continue;
    }
    int length = 0;
    if (!input.ReadVarintSizeAsInt(&length)) return false;
    const int start = input.CurrentPosition();
    const CodedInputStream::Limit outer_limit = input.PushLimit(length);
    if (!SkimFrame(input, *request.add_frames())) return false;
    if (input.CurrentPosition() - start != length) return false;  // It was cut short.
    input.PopLimit(outer_limit);
  }
  return input.ConsumedEntireMessage();
}

}  // namespace sandglass::server
