# Callers are in namespaces labelled sandglass-client=true, and Prometheus in `monitoring`. A
# replica can reach only Redis and DNS: a tenant's `egress` table needs a further rule.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: sandglass
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: sandglass}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {sandglass-client: "true"}
      ports: [{port: 7433}]
    - from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: monitoring}
      ports: [{port: 9433}]
  egress:
    - to:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: sandglass-redis}
      ports: [{port: 6379}]
    - to:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: kube-system}
      ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: sandglass-redis
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: sandglass-redis}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: sandglass}
      ports: [{port: 6379}]
