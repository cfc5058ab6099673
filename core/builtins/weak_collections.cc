#include "core/builtins/collection_methods.h"
#include "core/builtins/installers.h"

namespace sandglass {

const ObjectClass WeakMapObject::kClass = ObjectClass::Of<WeakMapObject>("WeakMap");
const ObjectClass WeakSetObject::kClass = ObjectClass::Of<WeakSetObject>("WeakSet");

namespace {

constexpr Method kMapMethods[] = {
    {"delete", 1, &CollectionDelete<WeakMapObject>},
    {"get", 1, &CollectionGet<WeakMapObject>},
    {"has", 1, &CollectionHas<WeakMapObject>},
    {"set", 2, &CollectionInsert<WeakMapObject>},
};

constexpr Method kSetMethods[] = {
    {"add", 1, &CollectionInsert<WeakSetObject>},
    {"delete", 1, &CollectionDelete<WeakSetObject>},
    {"has", 1, &CollectionHas<WeakSetObject>},
};

}  // namespace

void InstallWeakCollections(RealmBuilder& realm) {
  realm.DefineClass({.id = Intrinsic::kWeakMap,
                     .name = "WeakMap",
                     .constructor = &CollectionConstructor<WeakMapObject, Intrinsic::kWeakMap>,
                     .instance_class = &WeakMapObject::kClass,
                     .tagged = true,
                     .methods = kMapMethods});
  realm.DefineClass({.id = Intrinsic::kWeakSet,
                     .name = "WeakSet",
                     .constructor = &CollectionConstructor<WeakSetObject, Intrinsic::kWeakSet>,
                     .instance_class = &WeakSetObject::kClass,
                     .tagged = true,
                     .methods = kSetMethods});
}

}  // namespace sandglass
