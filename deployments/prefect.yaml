# Registers a campaign with a Prefect server. docs/operations.md has the whole set-up.
#
#   export SPANLOOP_CAMPAIGN=support-qa                    # `name` in the campaign file
#   export SPANLOOP_CONFIG=/srv/support-qa/spanloop.yaml   # an absolute path, as the workers see it
#   export SPANLOOP_CRON='0 2 * * *'                       # in UTC
#   export SPANLOOP_WORK_POOL=gpu
#   prefect --no-prompt deploy --prefect-file deployments/prefect.yaml --all
#
# Secrets belong in the workers' environment: Prefect would store any that stood here.
name: spanloop

pull: []  # The flows are installed on the workers, with spanloop.

definitions:
  work_pool: &work_pool
    name: "{{ $SPANLOOP_WORK_POOL }}"
    job_variables:
      env:
        DO_NOT_TRACK: "1"
        PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY: "false"

deployments:
  - name: "{{ $SPANLOOP_CAMPAIGN }}"
    description: Advance the campaign as far as it can go.
    entrypoint: spanloop.flows.campaign.run_campaign
    work_pool: *work_pool
    parameters:
      config: "{{ $SPANLOOP_CONFIG }}"
    schedules:
      - cron: "{{ $SPANLOOP_CRON }}"
    triggers:
      - expect: [spanloop.batch.labelled]
        match:
          prefect.resource.id: "spanloop.campaign.{{ $SPANLOOP_CAMPAIGN }}"
    # A run that is dropped is not missed: the one in progress looks for labels again before it ends.
    concurrency_limit: {limit: 1, collision_strategy: CANCEL_NEW}

  - name: "{{ $SPANLOOP_CAMPAIGN }}-compare"
    description: Simulate strategies against each other on gold labels.
    entrypoint: spanloop.flows.compare.compare
    work_pool: *work_pool
    parameters:
      config: "{{ $SPANLOOP_CONFIG }}"
    concurrency_limit: {limit: 1, collision_strategy: ENQUEUE}
