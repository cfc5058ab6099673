#include "server/transport/message_size.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>

namespace sandglass::server {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;
using google::protobuf::internal::WireFormatLite;
using google::protobuf::io::CodedInputStream;

// No message of the protocol holds one of its own type, so the recursion is shallow.
bool CountParts(CodedInputStream& input, const Descriptor& type, size_t& parts) {
  while (const uint32_t tag = input.ReadTag()) {
    const FieldDescriptor* field = type.FindFieldByNumber(WireFormatLite::GetTagFieldNumber(tag));
    const WireFormatLite::WireType wire_type = WireFormatLite::GetTagWireType(tag);
    if (wire_type == WireFormatLite::WIRETYPE_START_GROUP) return false;

    const bool known =
        field != nullptr && wire_type == WireFormatLite::WireTypeForFieldType(
                                             static_cast<WireFormatLite::FieldType>(field->type()));
    const Descriptor* inner = known ? field->message_type() : nullptr;
    if ((!known || inner != nullptr || field->is_repeated()) && ++parts > kMaxMessageParts) {
      return false;
    }
    if (inner == nullptr) {
      if (!WireFormatLite::SkipField(&input, tag)) return false;
      continue;
    }
    const CodedInputStream::Limit outer_limit = input.ReadLengthAndPushLimit();
    if (!CountParts(input, *inner, parts)) return false;
    input.PopLimit(outer_limit);
  }
  return input.ConsumedEntireMessage();
}

}  // namespace

bool HasFewEnoughParts(google::protobuf::io::ZeroCopyInputStream& bytes, const Descriptor& type) {
  CodedInputStream input(&bytes);
  size_t parts = 0;
  return CountParts(input, type, parts);
}

}  // namespace sandglass::server
