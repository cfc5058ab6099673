global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: sandglass
    static_configs:
      - targets: ["replica1:9433", "replica2:9433"]
