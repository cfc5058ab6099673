version: v2
lint:
  use:
    - STANDARD
    - COMMENTS
  service_suffix: Executor
breaking:
  use:
    - WIRE_JSON
