apiVersion: apps/v1
kind: Deployment
metadata:
  name: sandglass
spec:
  # The autoscaler sets the number of replicas.
  selector:
    matchLabels: {app.kubernetes.io/name: sandglass}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  minReadySeconds: 5
  template:
    metadata:
      labels: {app.kubernetes.io/name: sandglass}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9433"
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # More than --drain-delay and --drain-grace together.
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: sandglass}
      containers:
        - name: sandglassd
          image: sandglass
          args:
            - --config=/etc/sandglass/tenants/tenants.toml
            - --tls-cert=/etc/sandglass/tls/tls.crt
            - --tls-key=/etc/sandglass/tls/tls.key
            - --redis=sandglass-redis:6379
            - --threads=2
            # Time for every node to learn that this replica has left the Service.
            - --drain-delay=5
          ports:
            - {name: grpc, containerPort: 7433}
            - {name: metrics, containerPort: 9433}
          # The kubelet's gRPC probe cannot speak TLS. The port opens only once the server is ready.
          readinessProbe:
            tcpSocket: {port: grpc}
            periodSeconds: 5
          livenessProbe:
            tcpSocket: {port: grpc}
            periodSeconds: 10
            failureThreshold: 6
          # No limit on CPU, since throttling would pause every tenant at once. The node's memory
          # budget is 70% of the limit on memory.
          resources:
            requests: {cpu: "2", memory: 4Gi}
            limits: {memory: 4Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tenants, mountPath: /etc/sandglass/tenants, readOnly: true}
            - {name: tls, mountPath: /etc/sandglass/tls, readOnly: true}
      volumes:
        - name: tenants
          configMap: {name: sandglass-tenants}
        - name: tls
          secret: {secretName: sandglass-tls, defaultMode: 0440}
---
# The clients open a connection for each stream, so an ordinary Service spreads them.
apiVersion: v1
kind: Service
metadata:
  name: sandglass
spec:
  selector: {app.kubernetes.io/name: sandglass}
  ports:
    - {name: api, port: 7433, targetPort: grpc}
