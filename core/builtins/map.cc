#include "core/builtins/collection_methods.h"
#include "core/builtins/installers.h"

namespace sandglass {

const ObjectClass MapObject::kClass = ObjectClass::Of<MapObject>("Map");

namespace {

using Iterator = CollectionIterator<MapObject>;

Value GroupBy(Vm& vm, const Arguments& args) {
  auto* groups = NewInstance<MapObject>(vm, Intrinsic::kMap);
  GroupItems(vm, args, [&](Value key) {
    Value& group = groups->table.FindOrAdd(vm, key).value;
    if (group.IsUndefined()) group = Array::New(vm);
    return group.AsPointer<Array>();
  });
  return groups;
}

constexpr Method kMethods[] = {
    {"clear", 0, &CollectionClear<MapObject>},
    {"delete", 1, &CollectionDelete<MapObject>},
    {"entries", 0, &Iterator::Open<IterationKind::kEntries>},
    {"forEach", 1, &CollectionForEach<MapObject>},
    {"get", 1, &CollectionGet<MapObject>},
    {"has", 1, &CollectionHas<MapObject>},
    {"keys", 0, &Iterator::Open<IterationKind::kKeys>},
    {"set", 2, &CollectionInsert<MapObject>},
    {"values", 0, &Iterator::Open<IterationKind::kValues>},
};
constexpr Getter kGetters[] = {{"size", &CollectionSize<MapObject>}};
constexpr Method kStatics[] = {{"groupBy", 2, &GroupBy}};

}  // namespace

void InstallMap(RealmBuilder& realm) {
  realm.DefineClass({.id = Intrinsic::kMap,
                     .name = "Map",
                     .constructor = &CollectionConstructor<MapObject, Intrinsic::kMap>,
                     .instance_class = &MapObject::kClass,
                     .tagged = true,
                     .species = true,
                     .methods = kMethods,
                     .getters = kGetters,
                     .statics = kStatics});
  realm.AddAlias(realm.prototype(Intrinsic::kMap), "@@iterator", "entries");
  Iterator::Install(realm);
}

}  // namespace sandglass
