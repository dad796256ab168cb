id: vllm
title: vLLM
images: [vllm]
hardwareHints:
  - { hardware: cpu, series: cache_config_info, label: cpu_kvcache_space_bytes }
  - { hardware: nvidia, series: num_request_max }
batchFlag: --max-num-seqs
server: { port: 8000, health: /health, drainSeconds: 300 }
warmup: { hardware: gaudi, skippedBy: VLLM_SKIP_WARMUP }
opeaChart: { name: vllm, port: 2080, targetKey: activeRequestsTarget, metricSuffix: active_request_sum }
startupSeconds: { cpu: 120, accelerator: 240 }
presets:
  recommended: { metrics: [active-requests, queue-size], max: 4, behavior: gradual }
  opea: { metrics: [active-requests], max: 4, behavior: gradual }
exporter:
  # As served, under Ray, through KServe's PodMonitor, and in NVIDIA NIM.
  prefixes: [["vllm:", vllm_], ["ray_vllm:", ray_vllm_], ["kserve_vllm:", kserve_vllm_], [""]]
  formerly:
    kv_cache_usage_perc: gpu_cache_usage_perc
    inter_token_latency_seconds_sum: time_per_output_token_seconds_sum
    inter_token_latency_seconds_count: time_per_output_token_seconds_count
  metrics:
    - id: active-requests
      query: sum
      series: [num_requests_running, num_requests_waiting]
      targets:
        - { value: 10, for: [cpu], source: "OPEA's vLLM chart" }
        - { value: 120, for: [gaudi], tested: true, source: "OPEA's ChatQnA values, for a batch of 256" }
        - { value: 120, source: "OPEA's ChatQnA values, which give every accelerator the number found on Gaudi" }
    - { id: queue-size, query: sum, series: [num_requests_waiting] }
    - { id: batch-size, query: sum, series: [num_requests_running] }
    - { id: kv-cache, query: highest, series: [kv_cache_usage_perc] }
    - { id: queue-time, query: ratio, series: [request_queue_time_seconds_sum, request_queue_time_seconds_count] }
    - id: first-token-latency
      query: ratio
      series: [time_to_first_token_seconds_sum, time_to_first_token_seconds_count]
    - id: next-token-latency
      query: ratio
      series: [inter_token_latency_seconds_sum, inter_token_latency_seconds_count]
    - { id: token-rate, query: rate, series: [generation_tokens_total] }
    - { id: request-latency, query: ratio, series: [e2e_request_latency_seconds_sum, e2e_request_latency_seconds_count] }
    - { id: request-rate, query: rate, series: [request_success_total] }
