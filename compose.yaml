# Label Studio on http://127.0.0.1:8080, and the backend on http://emolabel.localhost:9090.
# Put BASIC_AUTH_USER and BASIC_AUTH_PASS in .env. docs/docker.md has the rest.

x-emolabel: &emolabel
  build: .
  restart: unless-stopped
  environment:
    BASIC_AUTH_USER: ${BASIC_AUTH_USER:?Set BASIC_AUTH_USER in .env}
    BASIC_AUTH_PASS: ${BASIC_AUTH_PASS:?Set BASIC_AUTH_PASS in .env}
    LABEL_STUDIO_URL: http://label-studio:8080
    LABEL_STUDIO_API_KEY: ${LABEL_STUDIO_API_KEY:-}
    LABEL_STUDIO_HOST: http://127.0.0.1:8080  # Where people open it, for the links on the manager's page.
    EMOLABEL_BACKEND_URL: http://emolabel.localhost:9090
    EMOLABEL_REDIS_URL: ${EMOLABEL_REDIS_URL:-}

services:
  label-studio:
    image: heartexlabs/label-studio:1.23.2
    restart: unless-stopped
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["label-studio:/label-studio/data"]
    environment:
      COLLECT_ANALYTICS: "false"
      LATEST_VERSION_CHECK: "false"
      SENTRY_DSN: ""
      FRONTEND_SENTRY_DSN: ""
      # By default it calls no private address. This lifts the ban for the range of the network below alone.
      USE_DEFAULT_BANNED_SUBNETS: "false"
      USER_ADDITIONAL_BANNED_SUBNETS: 169.254.0.0/16,fe80::/10,0.0.0.0/8,::/128,::ffff:0:0/96,64:ff9b::/96,127.0.0.0/8,::1/128,10.0.0.0/8,100.64.0.0/10,192.168.0.0/16,fc00::/7

  backend:
    <<: *emolabel
    ports: ["127.0.0.1:9090:9090"]
    volumes: ["emolabel:/data"]
    networks:
      default:
        # Label Studio sends no webhook to a name without a dot. Browsers take this one for the published port.
        aliases: [emolabel.localhost]

  worker:
    <<: *emolabel
    profiles: [redis]
    command: [emolabel, worker]
    healthcheck: {disable: true}
    depends_on: [redis]

  redis:
    image: redis:7-alpine
    profiles: [redis]
    restart: unless-stopped
    # A webhook is acknowledged once Redis has it, so Redis must have it on disk by then.
    command: [redis-server, --appendonly, "yes", --appendfsync, always, --maxmemory-policy, noeviction]
    volumes: ["redis:/data"]

networks:
  default:
    ipam:
      config: [{subnet: 172.29.90.0/24}]

volumes:
  label-studio:
  emolabel:
  redis:
