apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: sandglass
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: sandglass}
  minReplicas: 3
  maxReplicas: 20
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 60}
  behavior:
    # Each replica that leaves makes its journalled runs replay on the others.
    scaleDown:
      stabilizationWindowSeconds: 600
      policies:
        - {type: Pods, value: 1, periodSeconds: 60}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: sandglass
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: sandglass}
