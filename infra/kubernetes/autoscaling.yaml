# Needs KEDA, and a Prometheus that scrapes the sink.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: worker
spec:
  scaleTargetRef: { name: worker }
  minReplicaCount: 1
  maxReplicaCount: 8
  triggers:
    # The backlog that host limits let through: jobs in hand, and hosts that wait only for a free worker.
    # A million URLs for one host add nothing, because no number of workers would fetch them faster.
    - type: prometheus
      metadata:
        serverAddress: &prometheus http://prometheus.monitoring:9090
        query: >-
          max(avg_over_time(pagemill_queue_jobs{state="leased"}[2m]))
          + max(avg_over_time(pagemill_queue_ready_hosts[2m]))
        # Three quarters of a worker's 512 slots.
        threshold: "384"
        ignoreNullValues: "false"
    # Fast hosts use up a worker's CPU before its slots.
    - type: prometheus
      metadata:
        serverAddress: *prometheus
        query: max(avg_over_time(pagemill_worker_load[2m]) * pagemill_workers)
        threshold: "0.7"
        ignoreNullValues: "false"
