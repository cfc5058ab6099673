#include "core/builtins/regexp_matcher.h"

#include <algorithm>

#include "core/builtins/array_iterator.h"
#include "core/vm/vm.h"

namespace sandglass {

static_assert(String::kMaxLength <= regexp::kMaxSubjectLength);

namespace {

constexpr uint64_t kStepsPerFuel = 4;
constexpr size_t kWordsCopiedAtOnce = 1 << 16;

}  // namespace

void ChargeRegExpSteps(Vm& vm, uint64_t steps) {
  vm.Charge(1 + steps / kStepsPerFuel);
}

RegExpMatcher::RegExpMatcher(Vm& vm, RegExpProgram* program, String* subject)
    : vm_(vm), program_(program), subject_(subject), text_(subject->View(vm)) {
  const size_t count = 2 * size_t{program->pattern().group_count()};
  vm.ChargeBytes(count * sizeof(int32_t));
  captures_ = {count <= kInlineCaptures ? inline_captures_
                                        : Bytes::New(vm, count * sizeof(int32_t))->data<int32_t>(),
               count};
}

bool RegExpMatcher::Find(size_t start, regexp::Anchor anchor) {
  if (start > text_.length()) return false;
  return text_.Visit([&](auto units) {
    return program_->pattern().Match(units, start, anchor, captures_, *this);
  });
}

size_t RegExpMatcher::NextStart() const {
  if (end() != begin()) return end();
  return AdvanceStringIndex(text_, end(), program_->flags & regexp::kUnicode);
}

Value RegExpMatcher::NameGroups(std::span<const Value> captures) const {
  if (program_->group_keys == nullptr) return {};
  Shape* shape = program_->groups_shape;
  Object* groups = shape ? Object::Allocate(vm_, shape) : Object::NewWithPrototype(vm_, nullptr);
  uint32_t slot = 0;
  for (uint32_t group = 1; group < group_count(); ++group) {
    const Value key = program_->group_keys->data()[group];
    if (key.IsEmpty()) continue;
    if (shape != nullptr) {
      groups->slots()[slot++] = captures[group];
    } else {
      groups->Add(vm_, PropertyKey::FromRaw(key), captures[group]);
    }
  }
  return groups;
}

Array* RegExpMatcher::ToArray() const {
  vm_.Charge(2 * uint64_t{group_count()});
  Array* result = Array::New(vm_, group_count());
  for (uint32_t group = 0; group < group_count(); ++group) result->Push(vm_, Capture(group));
  const Value properties[] = {Value::Int(captures_[0]), subject_, NameGroups(result->elements())};
  Value* slots = ValueArray::New(vm_, std::size(properties), properties)->data();
  result->Initialize(vm_.realm().shape(KnownShape::kRegExpMatch), slots);
  result->extent = std::size(properties);
  if (program_->flags & regexp::kHasIndices) result->Add(vm_, vm_.Key("indices"), Indices());
  return result;
}

Array* RegExpMatcher::Indices() const {
  vm_.Charge(10 + 2 * uint64_t{group_count()});
  Array* indices = Array::New(vm_, group_count());
  for (uint32_t group = 0; group < group_count(); ++group) {
    const int32_t* bounds = &captures_[2 * size_t{group}];
    indices->Push(
        vm_, Matched(group) ? NewPair(vm_, Value::Int(bounds[0]), Value::Int(bounds[1])) : Value());
  }
  indices->Add(vm_, vm_.names().groups, NameGroups(indices->elements()));
  return indices;
}

void RegExpMatcher::Charge(uint64_t steps) {
  ChargeRegExpSteps(vm_, steps);
}

std::span<uint32_t> RegExpMatcher::GrowStack(std::span<const uint32_t> live, size_t words) {
  // A block from an earlier match may do. If `live` is in it, it is too small.
  if (stack_ == nullptr || stack_->size() < words * sizeof(uint32_t)) {
    stack_ = Bytes::New(vm_, words * sizeof(uint32_t));
  }
  const std::span<uint32_t> space(stack_->data<uint32_t>(), stack_->size() / sizeof(uint32_t));
  for (size_t done = 0; done < live.size(); done += kWordsCopiedAtOnce) {
    const size_t count = std::min(live.size() - done, kWordsCopiedAtOnce);
    vm_.ChargeBytes(count * sizeof(uint32_t));
    std::copy_n(&live[done], count, &space[done]);
  }
  return space;
}

}  // namespace sandglass
