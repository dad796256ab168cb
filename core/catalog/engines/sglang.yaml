id: sglang
title: SGLang
images: [sglang]
metricsFlag: --enable-metrics
batchFlag: --max-running-requests
server: { port: 30000, health: /health, drainSeconds: 300 }
startupSeconds: { cpu: 120, accelerator: 240 }
# OPEA has no chart for SGLang, so both presets are its settings for vLLM.
presets:
  recommended: { metrics: [active-requests, queue-size], max: 4, behavior: gradual }
  opea: { metrics: [active-requests], max: 4, behavior: gradual }
exporter:
  prefixes: [["sglang:", sglang_]]
  metrics:
    # With priority scheduling, the total stands beside its breakdown by `priority`.
    - id: active-requests
      query: sum
      series: [num_running_reqs, num_queue_reqs]
      filter: priority=""
      targets:
        - { value: 10, for: [cpu], source: "OPEA's CPU target for vLLM" }
        - { value: 120, source: "OPEA's accelerator target for vLLM" }
    - { id: queue-size, query: sum, series: [num_queue_reqs], filter: priority="" }
    - { id: batch-size, query: sum, series: [num_running_reqs], filter: priority="" }
    - { id: kv-cache, query: highest, series: [token_usage] }
    - { id: queue-time, query: ratio, series: [queue_time_seconds_sum, queue_time_seconds_count] }
    - id: first-token-latency
      query: ratio
      series: [time_to_first_token_seconds_sum, time_to_first_token_seconds_count]
    - id: next-token-latency
      query: ratio
      series: [inter_token_latency_seconds_sum, inter_token_latency_seconds_count]
    - { id: token-rate, query: rate, series: [generation_tokens_total] }
    - { id: request-latency, query: ratio, series: [e2e_request_latency_seconds_sum, e2e_request_latency_seconds_count] }
    - { id: request-rate, query: rate, series: [num_requests_total] }
