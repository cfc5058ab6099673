find_package(prometheus-cpp REQUIRED)
find_package(spdlog REQUIRED)

sandglass_library(telemetry
  PUBLIC sandglass_service
  PRIVATE prometheus-cpp::pull spdlog::spdlog)
