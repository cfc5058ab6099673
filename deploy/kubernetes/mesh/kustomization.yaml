# For a cluster whose service mesh encrypts the traffic: no TLS in the server, and gRPC probes.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources: [../base]

patches:
  - target: {kind: Deployment, name: sandglass}
    path: plaintext.yaml
  - target: {kind: Service, name: sandglass}
    patch: |
      - {op: add, path: /spec/ports/0/appProtocol, value: grpc}
