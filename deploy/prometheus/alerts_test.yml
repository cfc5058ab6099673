# promtool test rules alerts_test.yml. Each series has a sample a minute.
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: a rolling deploy raises nothing
    interval: 1m
    input_series:
      - {series: 'up{job="sandglass",instance="a"}', values: 1x4 0 0 1x40}
      - {series: 'up{job="sandglass",instance="b"}', values: 1x6 0 0 1x40}
      - {series: 'process_cpu_seconds_total{job="sandglass",instance="a"}', values: 900+9x4 _ _ 0+9x40}
      - {series: 'sandglass_redis_up{instance="a"}', values: 1x4 _ _ 0 1x40}
      - {series: 'sandglass_refusals_total{tenant="x",limit="draining"}', values: 0+50x45}
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertstate="firing"}[45m])
        eval_time: 45m
        exp_samples: []

  - name: one tenant at its worst pages nobody
    interval: 1m
    input_series:
      - {series: 'up{job="sandglass",instance="a"}', values: 1x45}
      - {series: 'sandglass_queue_delay_seconds_bucket{tenant="loud",le="0.1"}', values: 0x45}
      - {series: 'sandglass_queue_delay_seconds_count{tenant="loud"}', values: 0+100000x45}
      - {series: 'sandglass_queue_delay_seconds_bucket{tenant="x",le="0.1"}', values: 0+10x45}
      - {series: 'sandglass_queue_delay_seconds_count{tenant="x"}', values: 0+10x45}
      - {series: 'sandglass_queue_delay_seconds_bucket{tenant="idle",le="0.1"}', values: 0x45}
      - {series: 'sandglass_queue_delay_seconds_count{tenant="idle"}', values: 0x45}
      - {series: 'sandglass_runs_total{tenant="loud",outcome="fuel"}', values: 0+100000x45}
      - {series: 'sandglass_runs_total{tenant="loud",outcome="internal"}', values: 0x45}
      - {series: 'sandglass_refusals_total{tenant="loud",limit="queue_delay_ms"}', values: 0+100000x45}
    promql_expr_test:
      - expr: count_over_time(ALERTS{severity!="info"}[45m])
        eval_time: 45m
        exp_samples: []
    alert_rule_test:
      - alertname: SandglassTenantAtLimit
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: info, tenant: loud, limit: queue_delay_ms}
            exp_annotations: {summary: loud keeps reaching its limit on queue_delay_ms.}

  - name: replicas fail one by one
    interval: 1m
    input_series:
      - {series: 'up{job="sandglass",instance="a"}', values: 1 0x30}
      - {series: 'up{job="sandglass",instance="b"}', values: 1x15 0x15}
    alert_rule_test:
      - alertname: SandglassReplicaDown
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: ticket, job: sandglass, instance: a}
            exp_annotations: {summary: a does not answer Prometheus.}
      - {alertname: SandglassDown, eval_time: 15m, exp_alerts: []}
      - &down
        alertname: SandglassDown
        eval_time: 19m
        exp_alerts:
          - exp_labels: {severity: page}
            exp_annotations: {summary: No replica answers Prometheus.}

  - name: discovery finds no replica
    interval: 1m
    input_series:
      - {series: 'up{job="other"}', values: 1x20}
    alert_rule_test: [*down]

  - name: the fleet is too small
    interval: 1m
    input_series:
      - {series: 'sandglass_queue_delay_seconds_bucket{tenant="x",le="0.1"}', values: 0+80x20}
      - {series: 'sandglass_queue_delay_seconds_bucket{tenant="y",le="0.1"}', values: 0+80x20}
      - {series: 'sandglass_queue_delay_seconds_bucket{tenant="z",le="0.1"}', values: 0+80x20}
      - {series: 'sandglass_queue_delay_seconds_count{tenant="x"}', values: 0+100x20}
      - {series: 'sandglass_queue_delay_seconds_count{tenant="y"}', values: 0+100x20}
      - {series: 'sandglass_queue_delay_seconds_count{tenant="z"}', values: 0+100x20}
      - {series: 'sandglass_refusals_total{tenant="x",limit="node_memory"}', values: 0+5x20}
      - {series: 'sandglass_refusals_total{tenant="y",limit="node_memory"}', values: 0+5x20}
      - {series: 'sandglass_refusals_total{tenant="z",limit="node_memory"}', values: 0+5x20}
      - {series: 'sandglass_node_stacks{instance="a"}', values: 17000x20}
      - {series: 'sandglass_node_stacks_limit{instance="a"}', values: 20000x20}
      - {series: 'sandglass_node_stacks{instance="b"}', values: 15000x20}
      - {series: 'sandglass_node_stacks_limit{instance="b"}', values: 20000x20}
    alert_rule_test:
      - {alertname: SandglassSaturated, eval_time: 10m, exp_alerts: []}
      - alertname: SandglassSaturated
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: page}
            exp_annotations: {summary: 3 tenants often wait over 100 ms for a processor. Add replicas.}
      - alertname: SandglassOutOfMemory
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: page}
            exp_annotations:
              summary: 3 tenants are refused because replicas are full. Add memory or replicas.
      - alertname: SandglassStacksLow
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: ticket, instance: a}
            exp_annotations:
              summary: a is short of stacks for sessions and blocking calls. Add replicas.

  - name: faults that can wait for the morning
    interval: 1m
    input_series:
      - {series: 'process_cpu_seconds_total{job="sandglass",instance="a"}', values: 5 9 1 9 1 9 1+9x4}
      - {series: 'sandglass_runs_total{tenant="x",outcome="internal"}', values: 0x5 1x5}
      - {series: 'sandglass_config_reload_ok{instance="a"}', values: 1 0x10}
      - {series: 'sandglass_redis_up{instance="a"}', values: 1 0x10}
      - {series: 'sandglass_redis_up{instance="b"}', values: 1 0x10}
    alert_rule_test:
      - alertname: SandglassRestarting
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: ticket, job: sandglass, instance: a}
            exp_annotations: {summary: a has restarted 3 times in half an hour.}
      - alertname: SandglassInternalErrors
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: ticket}
            exp_annotations:
              summary: Runs have met a fault in Sandglass. Look for internal_error in the logs.
      - alertname: SandglassReloadRefused
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: ticket, instance: a}
            exp_annotations:
              summary: a still has its old tenants. Look for reload_refused in its log.
      - alertname: SandglassRedisDown
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: ticket}
            exp_annotations:
              summary: 2 replicas cannot reach Redis, and each gives every tenant a whole budget.
