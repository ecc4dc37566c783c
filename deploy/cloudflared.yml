# /etc/cloudflared/config.yml. Put in your Tunnel's id and hostname.
tunnel: 00000000-0000-0000-0000-000000000000
credentials-file: /etc/cloudflared/mazda.json

# Only the executor is published: it talks to Letta for the Workers. With Workers VPC, keep the last rule alone.
ingress:
  - hostname: executor.example.org
    service: http://127.0.0.1:8788
  - service: http_status:404
