# Sends a table's sockets to one gateway, so that only one has to follow the table. Traefik hashes
# on a path only for this kind of ingress, from 3.7 and with two flags: see docs/hosting.md.
# Without them it ignores this file, and ingress.yaml sends each socket to any gateway.
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata:
  name: traefik-nginx
spec:
  # Not the usual name, or a real ingress-nginx in the cluster would serve these sockets too.
  controller: traefik.io/ingress-nginx
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: nertz-sockets
  annotations:
    # The query counts too: a client changes it to get past a gateway that fails it.
    nginx.ingress.kubernetes.io/upstream-hash-by: $request_uri
    nginx.ingress.kubernetes.io/proxy-connect-timeout: "2"
spec:
  ingressClassName: traefik-nginx
  tls:
    - hosts: [NERTZ_DOMAIN]
      secretName: nertz-tls
  rules:
    - host: NERTZ_DOMAIN
      http:
        paths:
          # Under a path, such as /games/nertz, put that before this.
          - path: /ws/tables
            pathType: Prefix
            backend:
              service: {name: nertz-gateway, port: {name: http}}
