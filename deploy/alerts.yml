# Prometheus rules. Every web process gives the same figures, so they are combined with max.
groups:
  - name: aradus
    rules:
      - alert: AradusDoesNotAnswer
        expr: absent(aradus_queue_clusters)
        for: 2m
      - alert: AradusQueueHasNoWorkers
        expr: max by (queue) (aradus_queue_clusters) == 0
        for: 2m
      - alert: AradusQueueIsBehind
        expr: >-
          max by (queue) (aradus_queue_age_seconds{queue="fast"}) > 300
          or max by (queue) (aradus_queue_age_seconds) > 3600
        for: 5m
      - alert: AradusJobsAreFailing
        expr: max by (stage) (aradus_stage_jobs{outcome="failing"}) > 5
        for: 5m
      - alert: AradusJobWasGivenUp
        expr: max by (stage) (aradus_given_up_jobs) > 0
