# The scrape job must be named `sandglass`. Only `page` should wake anyone, and no single program,
# tenant or rolling deploy can raise one.
groups:
  - name: sandglass-page
    rules:
      - alert: SandglassDown
        expr: absent(up{job="sandglass"} == 1)
        for: 2m
        labels: {severity: page}
        annotations:
          summary: No replica answers Prometheus.

      # A tenant that floods the server delays only itself, so it takes three.
      - alert: SandglassSaturated
        expr: |
          count(
            sum by (tenant) (rate(sandglass_queue_delay_seconds_bucket{le="0.1"}[5m]))
              / sum by (tenant) (rate(sandglass_queue_delay_seconds_count[5m])) < 0.9
          ) >= 3
        for: 15m
        labels: {severity: page}
        annotations:
          summary: "{{ $value }} tenants often wait over 100 ms for a processor. Add replicas."

      # One tenant cannot cause this while limits.memory_bytes is below 80% of --memory.
      - alert: SandglassOutOfMemory
        expr: count(sum by (tenant) (rate(sandglass_refusals_total{limit="node_memory"}[5m])) > 0) >= 3
        for: 15m
        labels: {severity: page}
        annotations:
          summary: "{{ $value }} tenants are refused because replicas are full. Add memory or replicas."

  - name: sandglass-ticket
    rules:
      - alert: SandglassReplicaDown
        expr: up{job="sandglass"} == 0
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.instance }} does not answer Prometheus."

      - alert: SandglassRestarting
        expr: resets(process_cpu_seconds_total{job="sandglass"}[30m]) >= 3
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.instance }} has restarted {{ $value }} times in half an hour."

      - alert: SandglassInternalErrors
        expr: sum(increase(sandglass_runs_total{outcome="internal"}[15m])) > 0
        labels: {severity: ticket}
        annotations:
          summary: Runs have met a fault in Sandglass. Look for internal_error in the logs.

      - alert: SandglassReloadRefused
        expr: sandglass_config_reload_ok == 0
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.instance }} still has its old tenants. Look for reload_refused in its log."

      - alert: SandglassRedisDown
        expr: count(sandglass_redis_up == 0)
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $value }} replicas cannot reach Redis, and each gives every tenant a whole budget."

      - alert: SandglassStacksLow
        expr: sandglass_node_stacks / sandglass_node_stacks_limit > 0.8
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.instance }} is short of stacks for sessions and blocking calls. Add replicas."

  - name: sandglass-tenant
    rules:
      - alert: SandglassTenantAtLimit
        expr: sum by (tenant, limit) (rate(sandglass_refusals_total{limit!~"draining|node_memory"}[5m])) > 0
        for: 30m
        labels: {severity: info}
        annotations:
          summary: "{{ $labels.tenant }} keeps reaching its limit on {{ $labels.limit }}."
