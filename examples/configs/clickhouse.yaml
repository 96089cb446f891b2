# Keeps every span and log record in ClickHouse, where the cacheusage command can report on them
# and reprice them. The tables hold whatever content the emitters send. See docs/clickhouse.md.
receivers:
  otlp:
    protocols:
      grpc:
        endpoint: ${env:LISTEN_HOST:-127.0.0.1}:4317
      http:
        endpoint: ${env:LISTEN_HOST:-127.0.0.1}:4318

processors:
  memory_limiter:
    check_interval: 1s
    limit_mib: 1024
  cache_usage:
    storage: file_storage

exporters:
  clickhouse:
    endpoint: ${env:CLICKHOUSE_ENDPOINT:-tcp://127.0.0.1:9000}
    database: ${env:CLICKHOUSE_DATABASE:-otel}
    username: ${env:CLICKHOUSE_USER:-default}
    password: ${env:CLICKHOUSE_PASSWORD:-}
    retry_on_failure:
      max_elapsed_time: 0s # never give a batch up
    sending_queue:
      storage: file_storage
      batch: # ClickHouse wants few, large inserts
        min_size: 5000
        flush_timeout: 5s

extensions:
  file_storage:
    directory: ${env:QUEUE_DIR:-queue}
    create_directory: true

service:
  extensions: [file_storage]
  pipelines:
    traces:
      receivers: [otlp]
      processors: [memory_limiter, cache_usage]
      exporters: [clickhouse]
    logs:
      receivers: [otlp]
      processors: [memory_limiter, cache_usage]
      exporters: [clickhouse]
