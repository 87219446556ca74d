# For Traefik, whose defaults suit. With another controller, allow sockets that last for hours, and
# 8 MiB replay files, and do what sockets.yaml does.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: nertz
  annotations:
    traefik.ingress.kubernetes.io/router.entrypoints: websecure
    traefik.ingress.kubernetes.io/router.tls: "true"
spec:
  ingressClassName: traefik
  tls:
    - hosts: [NERTZ_DOMAIN]
      secretName: nertz-tls
  rules:
    - host: NERTZ_DOMAIN
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: nertz-gateway, port: {name: http}}
