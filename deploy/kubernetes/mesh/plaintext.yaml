apiVersion: apps/v1
kind: Deployment
metadata:
  name: sandglass
spec:
  template:
    spec:
      containers:
        - name: sandglassd
          args:
            - --config=/etc/sandglass/tenants/tenants.toml
            - --allow-plaintext
            - --redis=sandglass-redis:6379
            - --threads=2
            - --drain-delay=5
          readinessProbe:
            tcpSocket: null
            grpc: {port: 7433}
            timeoutSeconds: 3
          livenessProbe:
            tcpSocket: null
            grpc: {port: 7433}
            timeoutSeconds: 5
          volumeMounts:
            - {mountPath: /etc/sandglass/tls, $patch: delete}
      volumes:
        - {name: tls, $patch: delete}
