#include "core/safescript/op_table.h"

#include <vector>

#include "core/safescript/op_rows.h"

namespace sandglass::safescript {
namespace {

std::vector<Op> GatherOps() {
  std::vector<Op> all;
  for (const std::span<const Op> family :
       {ops::TextOps(), ops::DataOps(), ops::CryptoOps(), ops::HttpOps(), ops::MultipartOps()}) {
    all.insert(all.end(), family.begin(), family.end());
  }
  return all;
}

}  // namespace

int Op::FindField(std::string_view key) const {
  for (const OpField& candidate : fields) {
    if (key == candidate.name || (key == candidate.alias && !key.empty())) {
      return static_cast<int>(&candidate - fields.begin());
    }
  }
  return -1;
}

std::span<const Op> AllOps() {
  static const std::vector<Op>& all = *new std::vector(GatherOps());
  return all;
}

const Op* FindOp(std::string_view name) {
  for (const Op& op : AllOps()) {
    if (op.name == name) return &op;
  }
  return nullptr;
}

}  // namespace sandglass::safescript
