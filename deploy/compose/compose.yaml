# Two replicas behind HAProxy, with Redis, Prometheus and Grafana. Nothing here has TLS, and the
# default tenant needs no key, so every port is published on loopback only.
name: sandglass

x-locked-down: &locked-down
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-replica: &replica
  <<: *locked-down
  build: ../..
  command:
    - --config=/etc/sandglass/tenants.toml
    - --redis=redis:6379
    - --drain-delay=2
    - --allow-plaintext
    - --allow-anonymous
  volumes: ["../tenants.toml:/etc/sandglass/tenants.toml:ro"]
  mem_limit: 2g
  stop_grace_period: 35s
  depends_on: [redis]

services:
  replica1: *replica
  replica2: *replica

  haproxy:
    <<: *locked-down
    image: docker.io/library/haproxy:2.8
    command: [haproxy, -f, /etc/haproxy/haproxy.cfg, -f, /etc/haproxy/replicas.cfg]
    environment:
      SANDGLASS_BIND: ":7433"
    volumes:
      - ../haproxy/haproxy.cfg:/etc/haproxy/haproxy.cfg:ro
      - ./replicas.cfg:/etc/haproxy/replicas.cfg:ro
    ports: ["127.0.0.1:7433:7433"]
    depends_on: [replica1, replica2]

  # It holds only the levels of tenants' budgets, which are not worth saving.
  redis:
    <<: *locked-down
    image: docker.io/library/redis:7.2
    user: redis
    command: [redis-server, --save, ""]

  prometheus:
    <<: *locked-down
    image: docker.io/prom/prometheus:v2.53.0
    volumes:
      - ./prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ../prometheus/alerts.yml:/etc/prometheus/alerts.yml:ro
      - prometheus:/prometheus
    ports: ["127.0.0.1:9090:9090"]

  grafana:
    <<: *locked-down
    image: docker.io/grafana/grafana:11.1.0
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/sandglass.json
    volumes:
      - ./grafana-datasource.yml:/etc/grafana/provisioning/datasources/prometheus.yml:ro
      - ../grafana/sandglass.json:/etc/grafana/sandglass.json:ro
      - grafana:/var/lib/grafana
    tmpfs: [/tmp]
    ports: ["127.0.0.1:3000:3000"]
    depends_on: [prometheus]

volumes:
  grafana:
  prometheus:
