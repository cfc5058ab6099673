# Holds the levels of tenants' budgets. While it is away the replicas use local ones, so one pod
# with no storage is enough.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: sandglass-redis
spec:
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/name: sandglass-redis}
  strategy: {type: Recreate}
  template:
    metadata:
      labels: {app.kubernetes.io/name: sandglass-redis}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        runAsGroup: 999
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: redis
          image: docker.io/library/redis:7.2
          args: [redis-server, --save, ""]
          ports:
            - {name: redis, containerPort: 6379}
          readinessProbe:
            tcpSocket: {port: redis}
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            limits: {memory: 128Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
---
apiVersion: v1
kind: Service
metadata:
  name: sandglass-redis
spec:
  selector: {app.kubernetes.io/name: sandglass-redis}
  ports:
    - {name: redis, port: 6379, targetPort: redis}
