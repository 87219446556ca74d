# For the cluster's default ingress class. A socket works on any gateway, so none need be sticky.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: nertz
  annotations:
    # With another controller, allow as much: sockets that last for hours, and 8 MiB replay files.
    nginx.ingress.kubernetes.io/proxy-read-timeout: "3600"
    nginx.ingress.kubernetes.io/proxy-send-timeout: "3600"
    nginx.ingress.kubernetes.io/proxy-body-size: 8m
spec:
  tls:
    - hosts: [NERTZ_DOMAIN]
      secretName: nertz-tls
  rules:
    - host: NERTZ_DOMAIN
      http:
        paths:
          - path: /metrics
            pathType: Prefix
            backend:
              service: {name: nertz-closed, port: {name: closed}}
          - path: /
            pathType: Prefix
            backend:
              service: {name: nertz-gateway, port: {name: http}}
---
# An Ingress cannot refuse a path, so /metrics leads to a port on which nothing listens. A service
# with no pods would not do: some controllers drop its rule, and the path falls through to `/`.
apiVersion: v1
kind: Service
metadata:
  name: nertz-closed
spec:
  selector: {app.kubernetes.io/component: gateway}
  ports:
    - {name: closed, port: 9}
