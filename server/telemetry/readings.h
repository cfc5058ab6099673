// The metrics that are read from the service at each scrape, and so cost nothing in between.

#pragma once

#include <prometheus/collectable.h>

#include <memory>

namespace sandglass::server {

class FleetBudgets;
class Service;

// `fleet` may be null.
std::shared_ptr<prometheus::Collectable> Readings(Service& service, const FleetBudgets* fleet);

}  // namespace sandglass::server
