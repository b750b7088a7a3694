# Runs an agent over a file in eight pods: kubectl apply -f map-job.yaml
# It needs an image built from axe's Dockerfile, the secret `axe-keys` with the provider's key, and the ReadWriteMany
# volume `axe-batch` with agent.toml and input.txt in it. Each pod appends to results/<its index>.jsonl.
apiVersion: batch/v1
kind: Job
metadata:
  name: axe-map
spec:
  completionMode: Indexed
  # The same number as in --shard.
  completions: 8
  parallelism: 8
  # A pod that replaces another resumes its file.
  backoffLimitPerIndex: 6
  podFailurePolicy:
    rules:
      - action: Ignore
        onPodConditions:
          - type: DisruptionTarget
            status: "True"
      # Trying again mends neither the configuration (2) nor a spent budget (4).
      - action: FailIndex
        onExitCodes:
          operator: In
          values: [2, 4]
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
      containers:
        - name: axe
          image: registry.example.com/axe:2.0.0
          workingDir: /batch
          command:
            - sh
            - -c
            # The budget is each shard's.
            - >-
              exec axe map agent.toml -j 16 --max-tokens 5000000 --retry-failed
              --shard "$JOB_COMPLETION_INDEX/8" --output "results/$JOB_COMPLETION_INDEX.jsonl" < input.txt
          envFrom:
            - secretRef:
                name: axe-keys
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: batch
              mountPath: /batch
            - name: scratch
              mountPath: /tmp/axe
      volumes:
        - name: batch
          persistentVolumeClaim:
            claimName: axe-batch
        - name: scratch
          emptyDir: {}
