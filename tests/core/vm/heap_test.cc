// The heap, and the strings and objects in it, each beside a simple model.

#include <map>
#include <random>
#include <string>

#include "core/vm/array.h"
#include "core/vm/conversions.h"
#include "core/vm/value_list.h"
#include "tests/core/vm/vm_fixture.h"

namespace sandglass {
namespace {

using HeapTest = VmFixture;

constexpr HeapOptions kStress = {.collect_at_every_allocation = true};

TEST(ValueTest, NumbersKeepTheirIdentity) {
  EXPECT_TRUE(Value::Number(7).IsInt());
  EXPECT_TRUE(Value::Number(-0.0).IsDouble());
  EXPECT_TRUE(Value::Number(2147483648.0).IsDouble());
  EXPECT_EQ(Value::Integer(int64_t{1} << 40).AsNumber(), 0x1p40);
}

TEST(ValueTest, ANaNCannotPoseAsAPointer) {
  EXPECT_EQ(Value::Number(std::bit_cast<double>(0xFFFF'0000'1234'5678)), Value::NaN());
}

TEST_F(HeapTest, GarbageIsReusedWithinASmallLimit) {
  WithVm({.limit_bytes = 64 << 10}, [](Vm& vm) {
    for (int i = 0; i < 100000; ++i) Array::New(vm, i % 400);
    EXPECT_LE(vm.heap().stats().peak_bytes, 64 << 10);
    EXPECT_GT(vm.heap().stats().collections, 0);
  });
}

TEST_F(HeapTest, LiveDataPastTheLimitEndsTheRun) {
  WithVm({.limit_bytes = 1 << 20}, [](Vm& vm) {
    try {
      Array* kept = Array::New(vm);
      while (true) kept->Push(vm, Object::New(vm));
    } catch (const Abort& abort) {
      EXPECT_EQ(abort.code, ErrorCode::kMemory);
    }
    EXPECT_LE(vm.heap().stats().peak_bytes, 1 << 20);
  });
}

TEST_F(HeapTest, AnInteriorPointerKeepsItsCell) {
  WithVm(kStress, [](Vm& vm) {
    const StringView tail =
        String::FromLatin1(vm, std::string(50, 'x') + "tail")->View(vm).Slice(50, 54);
    for (int i = 0; i < 10; ++i) String::FromLatin1(vm, std::string(54, 'y'));
    EXPECT_EQ(tail.ToUtf8(), "tail");
  });
}

TEST_F(HeapTest, UnusedKeysAndShapesAreCollected) {
  WithVm({.limit_bytes = 1 << 20}, [](Vm& vm) {
    for (int i = 0; i < 100000; ++i) {
      Object::New(vm)->Add(vm, vm.Key("key" + std::to_string(i)), Value::Int(i));
    }
    EXPECT_LT(vm.heap().stats().live_cells, 1000);
  });
}

TEST_F(HeapTest, StringsAgreeWithAModel) {
  WithVm(kStress, [](Vm& vm) {
    constexpr size_t kCount = 6;
    std::mt19937 random(1);
    Value strings[kCount];
    std::u16string models[kCount];
    for (Value& string : strings) string = vm.empty_string();
    for (int step = 0; step < 3000; ++step) {
      const size_t to = random() % kCount;
      const size_t from = random() % 3 == 0 ? random() % kCount : to;
      const size_t other = random() % kCount;
      String* const source = strings[from].AsString();
      const unsigned action = random() % 16;
      if (action == 0 || models[from].size() > 5000) {
        const size_t begin = random() % (models[from].size() + 1);
        strings[to] = source->Slice(vm, begin, source->length());
        models[to] = models[from].substr(begin);
      } else if (action == 1) {
        strings[to] = String::Concat(vm, source, strings[other].AsString());
        models[to] = models[from] + models[other];
      } else if (action == 2) {
        ToPropertyKey(vm, source);
      } else if (action == 3) {
        ASSERT_TRUE(source->View(vm) == StringView(models[from].data(), models[from].size(), true));
      } else {
        const std::u16string piece(1 + random() % 9, random() % 200 == 0 ? u'€' : u'a' + step % 26);
        strings[to] =
            String::Concat(vm, source, String::New(vm, {piece.data(), piece.size(), true}));
        models[to] = models[from] + piece;
      }
    }
  });
}

TEST_F(HeapTest, AppendingAndReadingInTurnIsLinear) {
  WithVm({}, [this](Vm& vm) {
    constexpr int kRounds = 100000;
    String* text = vm.empty_string();
    for (int i = 0; i < kRounds; ++i) {
      text = String::Concat(vm, text, String::FromLatin1(vm, "ab"));
      ASSERT_EQ(text->View(vm)[2 * i], 'a');
    }
    EXPECT_LT(fuel_used(), kRounds);
  });
}

TEST_F(HeapTest, EqualTextIsOneKeyInEitherWidth) {
  WithVm({}, [](Vm& vm) {
    const std::u16string wide = u"a key of some length, é";
    EXPECT_EQ(vm.Key("a key of some length, é"),
              vm.Key(StringView(wide.data(), wide.size(), true)));
    EXPECT_EQ(vm.Key("42"), PropertyKey::Index(42));
    EXPECT_TRUE(vm.Key("042").IsString());
    EXPECT_TRUE(vm.Key("4294967295").IsString());
  });
}

TEST_F(HeapTest, PropertiesAgreeWithAModel) {
  WithVm(kStress, [](Vm& vm) {
    std::mt19937 random(2);
    Object* object = Object::New(vm);
    std::vector<std::string> order;
    std::map<std::string, int> values;
    for (int step = 0; step < 3000; ++step) {
      const std::string name = "k" + std::to_string(random() % 150);
      const bool shrinking = step / 500 % 2 == 1;
      if (step > 100 && random() % 10 < (shrinking ? 9U : 1U)) {
        object->Delete(vm, vm.Key(name));
        values.erase(name);
        std::erase(order, name);
      } else {
        object->Set(vm, vm.Key(name), Value::Int(step));
        if (values.insert_or_assign(name, step).second) order.push_back(name);
      }
    }
    ValueList keys(vm);
    object->OwnKeys(vm, keys);
    ASSERT_EQ(keys.size(), order.size());
    for (size_t i = 0; i < order.size(); ++i) {
      EXPECT_EQ(keys[i].AsString()->ToUtf8(vm), order[i]);
      EXPECT_EQ(object->Get(vm, vm.Key(order[i])), Value::Int(values[order[i]]));
    }
  });
}

TEST_F(HeapTest, ABuiltInCannotBeChanged) {
  WithVm({}, [](Vm& vm) {
    Object* prototype = vm.realm()[Intrinsic::kArray].prototype;
    EXPECT_THROW(prototype->Set(vm, vm.Key("sum"), Value()), Abort);
    EXPECT_THROW(prototype->Set(vm, PropertyKey::Index(0), Value()), Abort);
    EXPECT_THROW(prototype->Set(vm, vm.names().length, Value::Int(1)), Abort);
    EXPECT_THROW(prototype->Delete(vm, vm.names().constructor), Abort);
    EXPECT_THROW(prototype->PreventExtensions(vm), Abort);
  });
}

}  // namespace
}  // namespace sandglass
