# Needs the Secret `sandglass-tls`, of type kubernetes.io/tls, and your own image and tenants.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: sandglass

resources:
  - namespace.yaml
  - server.yaml
  - scaling.yaml
  - redis.yaml
  - network-policy.yaml

# The generated name follows the content, so a change of tenants rolls the replicas.
configMapGenerator:
  - name: sandglass-tenants
    files: [tenants.toml]

images:
  - name: sandglass
    newName: registry.example.com/sandglass
    newTag: 0.1.0
