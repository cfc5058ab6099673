#include "client/cpp/failures.h"

#include <vector>

#include "core/base/utf8.h"

namespace sandglass::client {

v1::Failure MakeFailure(ErrorCode code, std::string message) {
  v1::Failure failure;
  failure.set_code(std::string(ErrorCodeName(code)));
  failure.set_message(std::move(message));
  return failure;
}

bool HasCode(const v1::Failure& failure, ErrorCode code) {
  return failure.code() == ErrorCodeName(code);
}

bool IsUtf8(std::string_view text) {
  return ValidUtf8Length(text) == text.size();
}

std::optional<v1::Failure> CheckText(const google::protobuf::Message& message) {
  using google::protobuf::FieldDescriptor;
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  std::vector<const FieldDescriptor*> fields;
  fields.reserve(message.GetDescriptor()->field_count());
  reflection.ListFields(message, &fields);
  std::string scratch;
  for (const FieldDescriptor* field : fields) {
    const bool repeated = field->is_repeated();
    for (int i = 0; i < (repeated ? reflection.FieldSize(message, field) : 1); ++i) {
      if (field->type() == FieldDescriptor::TYPE_MESSAGE) {
        auto failure = CheckText(repeated ? reflection.GetRepeatedMessage(message, field, i)
                                          : reflection.GetMessage(message, field));
        if (failure) return failure;
      } else if (field->type() == FieldDescriptor::TYPE_STRING &&
                 !IsUtf8(repeated
                             ? reflection.GetRepeatedStringReference(message, field, i, &scratch)
                             : reflection.GetStringReference(message, field, &scratch))) {
        return MakeFailure(ErrorCode::kArgument,
                           message.GetDescriptor()->name() + "." + field->name() + " is not UTF-8");
      }
    }
  }
  return std::nullopt;
}

}  // namespace sandglass::client
