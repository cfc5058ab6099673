#include "core/session/call_history.h"

#include "core/session/report_text.h"
#include "core/session/secrets.h"

namespace sandglass {
namespace {

constexpr size_t kMaxPreviewBytes = 200;
// Later calls keep only their names and outcomes.
constexpr size_t kMaxTextBytes = 256 << 10;
// Enough that a typical run allocates each list once.
constexpr size_t kTypicalCalls = 4;
constexpr size_t kTypicalTextBytes = 640;

}  // namespace

CallHistory::Preview CallHistory::Keep(std::string_view text) {
  const std::string_view kept =
      secrets_.PrefixOfWholeSecrets(text, texts_.size() < kMaxTextBytes ? kMaxPreviewBytes : 0);
  const Preview preview = {.begin = static_cast<uint32_t>(texts_.size()),
                           .size = static_cast<uint16_t>(kept.size()),
                           .cut = kept.size() < text.size()};
  texts_ += kept;
  return preview;
}

std::string CallHistory::Show(Preview preview) const {
  return texts_.substr(preview.begin, preview.size) + (preview.cut ? "…" : "");
}

void CallHistory::AddCall(uint32_t function, std::string_view args_json) {
  if (entries_.empty()) {
    entries_.reserve(kTypicalCalls);
    texts_.reserve(kTypicalTextBytes);
  }
  entries_.push_back({.function = function, .args = Keep(args_json)});
}

void CallHistory::AddReply(const Reply& reply) {
  Entry& entry = entries_[reply.call_id - 1];
  entry.sent = true;
  entry.outcome = reply.is_error ? CallRecord::Outcome::kError : CallRecord::Outcome::kValue;
  entry.reply = Keep(reply.text);
}

std::vector<CallRecord> CallHistory::Records(std::span<const HostFunction> functions) const {
  std::vector<CallRecord> records;
  for (size_t i = 0; i < entries_.size(); ++i) {
    const Entry& entry = entries_[i];
    if (!entry.sent) continue;
    records.push_back({.id = i + 1,
                       .name = CutText(functions[entry.function].name, kMaxShownNameBytes),
                       .args_json = Show(entry.args),
                       .outcome = entry.outcome,
                       .reply = Show(entry.reply)});
  }
  return records;
}

}  // namespace sandglass
