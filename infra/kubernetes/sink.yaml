# Give this account the role that holds ../s3-policy.json, or put keys in the secret `aws`.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: corpus
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: sink
spec:
  # A corpus has one writer, so the old sink must end before the new one starts.
  replicas: 1
  strategy: { type: Recreate }
  selector:
    matchLabels: { app: pagemill-sink }
  template:
    metadata:
      labels: { app: pagemill-sink }
    spec:
      serviceAccountName: corpus
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      volumes:
        # The local index: about 1 kB a document. On a persistent volume it would outlast the pod, and spare a rebuild.
        - { name: cache, emptyDir: {} }
      containers:
        - name: sink
          image: pagemill
          args: [sink, --port, "9464", --bind, 0.0.0.0]
          env:
            - name: PAGEMILL_REDIS
              valueFrom:
                secretKeyRef: { name: redis, key: url }
            - { name: PAGEMILL_CACHE, value: /cache }
          volumeMounts:
            - { name: cache, mountPath: /cache }
          envFrom:
            - configMapRef: { name: corpus }
            - secretRef: { name: aws, optional: true }
          ports:
            - { name: http, containerPort: 9464 }
          # A sink first waits out a dead writer's claim, builds its index and replays its runs.
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 360
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 10
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            timeoutSeconds: 5
          resources:
            requests: { cpu: "1", memory: 1Gi }
            limits: { memory: 2Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
---
apiVersion: v1
kind: Service
metadata:
  name: sink
  annotations:
    prometheus.io/scrape: "true"
    prometheus.io/port: "9464"
spec:
  selector: { app: pagemill-sink }
  # The dashboard and the metrics are needed most while Redis or the store is failing.
  publishNotReadyAddresses: true
  ports:
    - { name: http, port: 9464, targetPort: http }
