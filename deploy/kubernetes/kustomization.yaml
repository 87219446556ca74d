# Set the image here and the domain in settings.env, and make the secret: see docs/hosting.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: nertz

images:
  - name: nertz
    newName: registry.example.org/nertz
    newTag: 0.1.0

# Their names hold a hash, so a change rolls the pods.
configMapGenerator:
  - name: nertz-settings
    envs: [settings.env]
  - name: nertz-files
    files: [blocked-words.txt]

resources:
  - gateway.yaml
  - sequencer.yaml
  - projector.yaml
  - bots.yaml
  - ingress.yaml
  - sockets.yaml

patches:
  - path: every-role.yaml
    target: {kind: Deployment}

labels:
  - pairs: {app.kubernetes.io/name: nertz}
    includeSelectors: true

replacements:
  - source: {kind: ConfigMap, name: nertz-settings, fieldPath: data.NERTZ_DOMAIN}
    targets:
      - select: {kind: Ingress}
        fieldPaths: [spec.rules.0.host, spec.tls.0.hosts.0]
