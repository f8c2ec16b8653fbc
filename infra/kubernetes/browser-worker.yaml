# A worker that renders too. Set `replicas` to use it.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: browser-worker
spec:
  replicas: 0
  selector:
    matchLabels: { app: pagemill-browser-worker }
  template:
    metadata:
      labels: { app: pagemill-browser-worker }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        # Chromium's own sandbox needs user namespaces, which the default profile forbids.
        seccompProfile: { type: Unconfined }
      volumes:
        - { name: tmp, emptyDir: { medium: Memory } }
      containers:
        - name: worker
          image: pagemill-browser
          args: [worker, --port, "9464", --bind, 0.0.0.0, --browser, chromium]
          env:
            - name: PAGEMILL_REDIS
              valueFrom:
                secretKeyRef: { name: redis, key: url }
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
          livenessProbe:
            httpGet: { path: /healthz, port: 9464 }
            initialDelaySeconds: 30
            timeoutSeconds: 10
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /readyz, port: 9464 }
            timeoutSeconds: 5
          resources:
            requests: { cpu: "2", memory: 2Gi }
            limits: { memory: 4Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
